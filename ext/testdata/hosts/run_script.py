"""Runs the statements on standard input and prints the rows of each, as the shell would."""

import sqlite3
import sys

SEPARATOR = "~~~\n"

db = sqlite3.connect(sys.argv[2], isolation_level=None)
db.enable_load_extension(True)
db.load_extension(sys.argv[1])
for statement in sys.stdin.buffer.read().decode().split(SEPARATOR):
    try:
        rows = db.execute(statement).fetchall()
        text = "".join("|".join("NULL" if value is None else str(value) for value in row) + "\n" for row in rows)
    except sqlite3.Error as error:
        text = f"error: {error}"
    sys.stdout.buffer.write((text + SEPARATOR).encode())
db.close()
