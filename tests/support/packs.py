"""Writing small packs to disk."""

from textwrap import dedent


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def write_pack(folder, body="", id="mine", depends="mork-borg-core"):
    """A file whose body starts on line 4."""
    head = f"id: {id}\nname: {id.title()}\ndepends: [{depends}]\n"
    return write(folder / f"{id}.yaml", head + dedent(body).lstrip("\n"))
