"""Loads the extension into each of sqlite-utils' connections."""

import sqlite3

from sqlite_utils import hookimpl

from sqlite_hmm import load


@hookimpl
def prepare_connection(conn: sqlite3.Connection) -> None:
    load(conn)
