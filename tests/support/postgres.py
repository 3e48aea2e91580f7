"""A private PostgreSQL cluster in a temporary folder, reached by a socket there.

Import both fixtures where they are needed: `cluster`, and `postgres_url` for an empty database.
"""

import itertools
import os
import pwd
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import quote

import pytest

USER = "scvm"
_running = []  # one cluster for each test process, however many modules import the fixture


def find_binaries():
    """The folder that holds `initdb`, or None."""
    if on_path := shutil.which("initdb"):
        return Path(on_path).resolve().parent
    installed = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    return max((each.parent for each in installed), key=lambda bin: float(bin.parent.name), default=None)


class Cluster:
    def __init__(self, binaries):
        self.binaries = binaries
        self.folder = Path(tempfile.mkdtemp(prefix="scvm-pg-"))  # short, as a socket's path must be
        self.data = self.folder / "data"
        self._numbers = itertools.count(1)
        self._account = {}
        if os.geteuid() == 0:  # PostgreSQL will not run as root
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self._account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        self._run("initdb", "-D", self.data, "-U", USER, "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
        with (self.data / "postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses = ''\nunix_socket_directories = '{self.folder}'\nport = 5432\n")
            settings.write("fsync = off\n")  # tests crash PostgreSQL, but never the machine

    def _run(self, program, *arguments):
        done = subprocess.run(
            [self.binaries / program, *arguments],
            cwd=self.folder,
            env={name: value for name, value in os.environ.items() if not name.startswith("PG")},
            capture_output=True,
            text=True,
            **self._account,
        )
        assert done.returncode == 0, f"{program} failed: {done.stdout}{done.stderr}"

    @property
    def running(self):
        return (self.data / "postmaster.pid").exists()

    def start(self):
        self._run("pg_ctl", "-D", self.data, "-l", self.folder / "log", "-w", "start")

    def stop(self, mode="fast"):
        """`immediate` is a crash: the next start has to recover."""
        self._run("pg_ctl", "-D", self.data, "-m", mode, "-w", "stop")

    def restart(self, mode="fast"):
        self.stop(mode)
        self.start()

    def remove(self):
        if self.running:
            self.stop("immediate")
        shutil.rmtree(self.folder)

    def url(self, database):
        return f"postgresql://{USER}@/{database}?host={quote(str(self.folder))}&port=5432"

    def new_database(self):
        """The URL of an empty database."""
        import psycopg

        name = f"ledger_{next(self._numbers)}"
        if not self.running:
            self.start()
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


@pytest.fixture(scope="session")
def cluster(request):
    pytest.importorskip("psycopg", reason="PostgreSQL support (the `postgres` extra) is not installed")
    if not _running:
        if not (binaries := find_binaries()):
            pytest.skip("PostgreSQL is not installed")
        _running.append(Cluster(binaries))
        request.addfinalizer(lambda: _running.pop().remove())
        _running[0].start()
    return _running[0]


@pytest.fixture
def postgres_url(cluster):
    return cluster.new_database()
