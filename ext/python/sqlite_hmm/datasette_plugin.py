"""Loads the extension into each of Datasette's connections."""

import sqlite3

from datasette import hookimpl

from sqlite_hmm import load


@hookimpl
def prepare_connection(conn: sqlite3.Connection) -> None:
    load(conn)
