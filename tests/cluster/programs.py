"""Install PostgreSQL and Solr from conda-forge, and run them as a user that they accept."""

import os
import pwd
import shutil
import subprocess
import sys
import time
from pathlib import Path

from platformdirs import user_cache_path

PACKAGES = ["apache-solr=10.0.0", "openjdk=21", "postgresql=18"]
LOOPBACK = "127.0.0.1"
PATIENCE_SECONDS = 300

# Neither server runs as root, and no other user can enter root's home.
_NOBODY = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
AS_SERVER = {"user": _NOBODY.pw_uid, "group": _NOBODY.pw_gid, "extra_groups": []} if _NOBODY else {}
_CACHE = Path("/var/cache") if _NOBODY else user_cache_path()
HOME = Path(os.environ.get("DOTORI_CLUSTER_HOME") or _CACHE / "dotori-cluster").absolute()
PROGRAMS = HOME / "programs"


class ClusterError(Exception):
    pass


def install(packages=PACKAGES, folder=PROGRAMS):
    stamp = folder / "dotori.stamp"
    if stamp.exists() and stamp.read_text().split() == packages:
        return
    if not shutil.which("micromamba"):
        raise ClusterError(
            "The cluster's servers are installed with micromamba, which is not on the PATH. "
            "Install it (https://mamba.readthedocs.io), and run this again."
        )
    print(f"Installing {', '.join(packages)} into {folder} ...", file=sys.stderr)
    shutil.rmtree(folder, ignore_errors=True)
    command = ["micromamba", "create", "-q", "-y", "-p", folder, "--override-channels"]
    if subprocess.call([*command, "-c", "conda-forge", *packages], umask=0o022):
        raise ClusterError("The servers could not be installed; micromamba's message is above.")
    stamp.write_text(" ".join(packages))


def give_to_server(folder):
    folder.mkdir(parents=True, exist_ok=True)
    if _NOBODY:
        os.chown(folder, _NOBODY.pw_uid, _NOBODY.pw_gid)


def wait_until(is_done, failure):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_done():
        if time.monotonic() > deadline:
            raise ClusterError(failure)
        time.sleep(0.1)
