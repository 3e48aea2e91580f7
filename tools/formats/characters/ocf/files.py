"""An Open Character Format file as a whole: whether it is one that we can read, and who is in it."""

import re

from .....domain.errors import Refused
from .....domain.names import listed
from .....domain.validation import validated
from .. import extension
from ..documents import CUT_OFF, Json
from ..portable import Arrival, Portable, core
from ..report import Report, quoted
from . import schema as ocf
from .reading import said_by

_WORDY_ID = re.compile(r"(?:example-)?(?:mork-borg-)?([^\W\d_]{1,30}(?:[-_ ][^\W\d_]{1,30}){0,5})")


def arrivals(document: Json) -> list[Arrival]:
    _require_known_spec(document)
    if "characters" not in document:
        return [_arrival(document, "the file")]
    _require_whole(document, "The file", "packs")
    export = validated(ocf.Export, document, "the file")
    if not all("release" in pack or pack.keys() >= {"id", "version"} for pack in export.packs):
        raise Refused("invalid", "The file lists a pack without its `id` and `version`.", CUT_OFF)
    found = [_arrival(each, f"character {n} of the file") for n, each in enumerate(export.characters, 1)]
    identities = [each.sheet.identity for each in found]
    if repeated := next((each for each in identities if identities.count(each) > 1), None):
        raise Refused("invalid", f"Two characters in the file have the id {quoted(repeated)}.")
    packs = [pin for pin in export.packs if pin.keys() - {"id", "version"}]
    if export.extensions or packs:
        sheet, report = found[0]
        for namespace in export.extensions:
            report.keep(f"the whole file's extension {quoted(namespace)}")
        foreign = {**sheet.foreign, ocf.KEPT_OF_AN_EXPORT: {"packs": packs, "extensions": export.extensions}}
        found[0] = Arrival(sheet.model_copy(update={"foreign": foreign}), report)
    return found


def _arrival(document: Json, what: str) -> Arrival:
    _require_known_spec(document)
    _require_whole(document, what.capitalize(), "id", "packs")
    file, report = validated(ocf.Character, document, what), Report()
    _require_known_pack(file, what)
    sheet = extension.applied(said_by(file, report), file.extensions.get(ocf.NAMESPACE), report)
    if sheet.name is None:
        sheet = sheet.model_copy(update={"name": _name_for(sheet)})
        report.say("The file gives no name, so this one is made up from it. `rename` changes it.")
    return Arrival(sheet, report)


def _require_whole(document: Json, what: str, *keys: str) -> None:
    if missing := [f"`{key}`" for key in keys if not document.get(key)]:
        raise Refused("invalid", f"{what} has no {listed(missing, 'or')}.", CUT_OFF)


def _is_newer(version: object, known: str) -> bool:
    """Whether its major or minor number is past ours. A later patch has the same shape."""
    found = isinstance(version, str) and re.fullmatch(ocf.VERSION, version)
    return bool(found) and tuple(map(int, found.groups())) > tuple(map(int, known.split(".")[:2]))


def _require_known_spec(document: Json) -> None:
    if _is_newer(version := document.get("specVersion"), ocf.SPEC_VERSION):
        message = (
            f"The file is in Open Character Format {quoted(version)}, which is newer than {ocf.SPEC_VERSION}."
        )
        raise Refused("invalid", message, "Upgrade scvmledger.")


def _require_known_pack(file: ocf.Character, what: str) -> None:
    versions = [pin.version for pin in file.packs if pin.id == ocf.PACK]
    if not versions:
        packs = listed(pin.id for pin in file.packs[:5])
        raise Refused(
            "invalid", f"{what.capitalize()} is of another game: it uses {packs}, and not {ocf.PACK}."
        )
    if newer := [version for version in versions if _is_newer(version, ocf.PACK_VERSION)]:
        message = f"{what.capitalize()} uses {ocf.PACK} {newer[0]}, which is newer than {ocf.PACK_VERSION}."
        raise Refused("invalid", message, "Upgrade scvmledger.")


def _name_for(sheet: Portable) -> str:
    """The file's id, if that is words. Otherwise the name of its class or companion."""
    if wordy := _WORDY_ID.fullmatch(sheet.identity or ""):
        return re.sub("[-_]", " ", wordy[1]).title()
    nature = sheet.template or sheet.class_ or "classless"
    if isinstance(nature, str):
        nature = core().companions.get(nature) or core().classes.get(nature)
    return (nature and nature.name) or "Nameless"
