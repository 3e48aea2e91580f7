"""An event-sourced character ledger for MÖRK BORG."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .tools.api import *  # noqa: F403
else:
    # Loaded on first use, so that the command line decides what to import.
    def __getattr__(name):
        from importlib import import_module

        if name in ("domain", "packs", "projections", "tools"):
            return import_module(f".{name}", __name__)
        return getattr(import_module(".tools.api", __name__), name)

    def __dir__():
        return __getattr__("__all__")
