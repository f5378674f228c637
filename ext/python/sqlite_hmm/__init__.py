"""Hidden Markov models inside SQLite."""

import sqlite3
from pathlib import Path

__all__ = ["load", "loadable_path"]


def loadable_path() -> str:
    """Returns the library's path as load_extension takes it, without the suffix."""
    return str(Path(__file__).with_name("hmm"))


def load(connection: sqlite3.Connection) -> None:
    """Adds the hmm functions to a connection, and leaves the loading of extensions switched off."""
    if not hasattr(connection, "enable_load_extension"):
        raise sqlite3.NotSupportedError(
            "this Python's sqlite3 module cannot load extensions; use one that can, such as Debian's or conda-forge's"
        )
    connection.enable_load_extension(True)
    try:
        connection.load_extension(loadable_path())
    finally:
        connection.enable_load_extension(False)
