"""Files in and out: archives, chronicles, tables of rolls and characters. A format loads when it is used."""

from .exporting import FORMATS, YAML_SUFFIXES, Exported, Format, export, export_into, export_to
from .importing import Imported, import_file

__all__ = [
    "FORMATS",
    "YAML_SUFFIXES",
    "Exported",
    "Format",
    "Imported",
    "export",
    "export_into",
    "export_to",
    "import_file",
]
