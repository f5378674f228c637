"""The installed package in the servers and libraries that docs/hosts.md names."""

import http.client
import multiprocessing
import re
import socket
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
import sqlite_hmm

QUERY = """SELECT hmm_loglik('{"start": [1], "transition": [[1]], "emission": [[0.5, 0.5]]}', '[0, 1]')"""
ANSWER = pytest.approx(-1.3862943611198906)
MANUAL = (Path(__file__).parents[3] / "docs" / "hosts.md").read_text()


def ask(_=None):
    db = sqlite3.connect(":memory:")
    sqlite_hmm.load(db)
    return db.execute(QUERY).fetchone()[0]


def test_multiprocessing_with_fork():
    assert ask() == ANSWER
    with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
        assert pool.map_async(ask, range(10), chunksize=1).get(timeout=60) == [ANSWER] * 10


def test_gunicorn_with_preload(tmp_path):
    (tmp_path / "app.py").write_text(
        "from test_hosts import ask\n"
        "ask()\n"
        "def app(environment, start):\n"
        "    start('200 OK', [])\n"
        "    return [str(ask()).encode()]\n"
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        command = [sys.executable, "-m", "gunicorn", "--preload", "--workers=2", "--max-requests=50", "app:app"]
        command += [f"--bind=fd://{listener.fileno()}", f"--pythonpath={Path(__file__).parent}"]
        with subprocess.Popen(command, cwd=tmp_path, pass_fds=[listener.fileno()]) as server:
            try:
                for _ in range(200):
                    client = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
                    client.request("GET", "/")
                    assert float(client.getresponse().read()) == ANSWER
                    client.close()
            finally:
                server.terminate()


def test_sqlite_utils_finds_the_plugin():
    output = subprocess.check_output([sys.executable, "-m", "sqlite_utils", "memory", QUERY, "--raw"])
    assert float(output) == ANSWER


@pytest.mark.parametrize(
    ("library", "before", "answer"),
    [
        ("sqlalchemy", "", "engine.connect().exec_driver_sql(QUERY).scalar()"),
        ("apsw", "", "db.execute(QUERY).fetchone()[0]"),
        (
            "django",
            "import django.conf, django.db\n"
            "django.conf.settings.configure(DATABASES={'default': "
            "{'ENGINE': 'django.db.backends.sqlite3', 'NAME': 'data.db'}})",
            "django.db.connection.cursor().execute(QUERY).fetchone()[0]",
        ),
    ],
)
def test_the_manuals_lines(library, before, answer, tmp_path):
    (lines,) = [block for block in re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL) if library in block]
    program = f"QUERY = {QUERY!r}\n{before}\n{lines}\nprint({answer})"
    assert float(subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path)) == ANSWER
