import codecs

import pytest
import yaml

from scvmledger import Refused
from scvmledger.packs.loader import parse_yaml
from scvmledger.packs.nodes import MAX_BYTES, MAX_NESTING, MAX_VALUES


@pytest.fixture(autouse=True, params=["libyaml", "pure Python"])
def parser(request, monkeypatch):
    if request.param == "pure Python":
        monkeypatch.delattr(yaml, "CSafeLoader", raising=False)


def read(text):
    return parse_yaml(text.encode() if isinstance(text, str) else text, "a.yaml")


def refusal(text):
    with pytest.raises(Refused) as caught:
        read(text)
    return caught.value


def test_only_numbers_truth_and_null_are_not_text():
    text = """[no, on, Yes, 1:30, 2024-01-02, 0x1F, 1_000, .inf, '3', !!str 4,
        010, +2, -1.5, True, false, ~, null]"""
    words = ["no", "on", "Yes", "1:30", "2024-01-02", "0x1F", "1_000", ".inf", "3", "4"]
    assert read(text) == [*words, 10, 2, -1.5, True, False, None, None]


def test_keys_are_text():
    assert read("1: a\nno: b\nnull: c\n1.0: d") == {"1": "a", "no": "b", "null": "c", "1.0": "d"}


@pytest.mark.parametrize(
    "content",
    [
        codecs.BOM_UTF8 + "name: Ödön\nhp: 3\n".encode(),
        "name: Ödön\r\nhp: 3".encode("utf-16"),
        "\n\nname: Ödön\r\n\r\nhp: 3   \r\n",
        "---\nname: Ödön\nhp: 3\n---\n",
        '{"name": "\\u00d6dön", "hp": 3}',
    ],
)
def test_files_as_people_save_them(content):
    assert read(content) == {"name": "Ödön", "hp": 3}


def test_an_empty_file_holds_nothing():
    assert read("") is None
    assert read("# only a comment") is None


def test_aliases_and_merges_give_separate_copies():
    data = read("a: &a {x: [1], y: 2}\nb: {y: 3, <<: *a}\nc: *a")
    assert data == {"a": {"x": [1], "y": 2}, "b": {"x": [1], "y": 3}, "c": {"x": [1], "y": 2}}
    assert data["a"]["x"] is not data["c"]["x"]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("a:\n\tb: 1", 2, "indented with a tab"),
        ("a:\n  b: 1\n c: 2", 3, "Indent this line"),
        ("a: 1\nb: [1, 2\nc: 3\nd: 4", 2, "Close the bracket"),
        ("a: 1\nb: 'open\nc: 3\n", 2, "Close the quotation mark"),
        ("a: 1\nb: Note: this", 2, "in quotes"),
        ("a: 1\nb: 2\na: 3", 3, "given twice, first on line 1"),
        ("a: 1\n---\nb: 2", 3, "second document"),
        ("a: 1\nb: *c", 2, "no anchor"),
        ("a: &a [*a]", 1, "no anchor"),
        ("a: {{b: 1}}", 1, "key must be plain text"),
        ("```yaml\na: 1\n```", 1, "code fence"),
        ("a:\xa01\nb: 2", 1, "no-break space"),
        ("<<: 3", 1, "Only mappings"),
        ("a: !!python/object/apply:os.getcwd []", 1, "is not read here"),
        ("a: 1\nname: Ödön\n".encode("cp1252"), 2, "UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_line(content, line, cause):
    error = refusal(content)
    assert error.code == "invalid"
    assert error.message.startswith(f"a.yaml:{line}: ")
    assert cause in f"{error.message} {error.hint}"


def test_every_repeated_key_is_reported():
    problems = refusal("a: 1\na: 2\nb: {c: 1, c: 2}").details["problems"]
    assert [each["line"] for each in problems] == [2, 3]


def test_nesting_is_bounded_exactly():
    assert read("[" * MAX_NESTING + "]" * MAX_NESTING)
    assert refusal("[" * (MAX_NESTING + 1) + "]" * (MAX_NESTING + 1)).code == "too-large"


LAUGHS = "k0: &k0 [a, a]\n" + "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(40))
TOWER = "k0: &k0 []\n" + "".join(f"k{n + 1}: &k{n + 1} [*k{n}]\n" for n in range(MAX_NESTING))


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (LAUGHS, f"{MAX_VALUES:,} values"),
        (TOWER, "nested"),
        ("[" * 1_000_000, "nested"),
        (f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 100}]", "characters"),
        ("#" * (MAX_BYTES + 1), "bytes"),
    ],
    ids=["doubling aliases", "nesting by alias", "brackets", "a long text by alias", "size"],
)
def test_what_would_grow_without_bound_is_refused(content, limit):
    error = refusal(content)
    assert error.code == "too-large"
    assert limit in error.message
