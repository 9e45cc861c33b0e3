"""PostgreSQL, ZooKeeper and Solr on loopback. Each outlives the process that started it."""

import os
import signal
import socket
import subprocess
import time
from pathlib import Path

import httpx

from tests.cluster.programs import (
    AS_SERVER,
    LOOPBACK,
    PROGRAMS,
    ClusterError,
    give_to_server,
    wait_until,
)

SOLR = PROGRAMS / "libexec/apache-solr"
JAVA_HOME = PROGRAMS / "lib/jvm"
# Starts twice as fast and then runs slower, which suits tests and not benchmarks.
QUICK_JAVA = os.environ.get("DOTORI_CLUSTER_JAVA", "-XX:TieredStopAtLevel=1")


class Server:
    stop_signal = signal.SIGKILL

    def __init__(self, folder, port):
        self.folder, self.port = folder, port
        self.log = folder / "output.log"
        self._pid_file = folder / "pid"

    def start(self):
        self.launch()
        self.wait()

    def launch(self):
        if self.is_running():
            return
        if self._is_listening():
            raise ClusterError(f"Another program has port {self.port}. Stop it, and try again.")
        give_to_server(self.folder)
        with self.log.open("ab") as log:
            process = subprocess.Popen(
                self._command(),
                cwd=self.folder,
                env={"PATH": os.environ["PATH"], **self._environment()},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **AS_SERVER,
            )
        self._pid_file.write_text(str(process.pid))

    def wait(self):
        wait_until(lambda: not self.is_running() or self._answers(), f"No answer. See {self.log}")
        if not self.is_running():
            raise ClusterError(f"{type(self).__name__} ended. See {self.log}")

    def stop(self):
        if self.is_running():
            os.kill(int(self._pid_file.read_text()), self.stop_signal)
            failure = f"It will not stop. See {self.log}"
            wait_until(lambda: not (self.is_running() or self._is_listening()), failure)

    def restart(self):
        self.stop()
        self.start()

    def is_running(self):
        """After a reboot the number may be another program's, so its command must be ours."""
        try:
            command = _command_of(Path("/proc", self._pid_file.read_text()))
        except (FileNotFoundError, ProcessLookupError):
            return False
        return bytes(self.folder) in command

    def _is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex((LOOPBACK, self.port)) == 0

    def _answers(self):
        return self._is_listening()

    def _environment(self):
        return {}


def _command_of(process):
    """It is empty for a moment while a program starts, and for good once it has ended."""
    for _ in range(100):
        if (command := (process / "cmdline").read_bytes()) or ") Z " in (
            process / "stat"
        ).read_text():
            break
        time.sleep(0.01)
    return command


class Postgres(Server):
    stop_signal = signal.SIGINT

    @property
    def url(self):
        return f"postgresql://dotori@{LOOPBACK}:{self.port}/postgres"

    def crash(self):
        """End with no checkpoint, so that the next start replays the log."""
        self.stop_signal = signal.SIGQUIT
        self.stop()
        del self.stop_signal

    def _command(self):
        data = self.folder / "data"
        if not data.exists():
            options = ["-U", "dotori", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
            initdb = [PROGRAMS / "bin/initdb", *options, data]
            subprocess.check_output(initdb, cwd=self.folder, **AS_SERVER)
        settings = ["wal_level=logical", "max_connections=300", "unix_socket_directories="]
        place = ["-D", data, "-h", LOOPBACK, "-p", str(self.port)]
        return [PROGRAMS / "bin/postgres", *place, *(f"--{setting}" for setting in settings)]

    def _answers(self):
        return subprocess.call([PROGRAMS / "bin/pg_isready", "-q", "-d", self.url]) == 0


class ZooKeeper(Server):
    def _command(self):
        settings = self.folder / "zoo.cfg"
        settings.write_text(
            f"dataDir={self.folder}\nclientPort={self.port}\nclientPortAddress={LOOPBACK}\n"
            # A killed Solr node counts as dead once its session has timed out.
            "admin.enableServer=false\nforceSync=no\ntickTime=1000\nmaxSessionTimeout=12000\n"
        )
        settings.chmod(0o644)
        libraries = ["solr-webapp/webapp/WEB-INF/lib", "lib/ext", "lib"]
        jars = ":".join(f"{SOLR}/server/{library}/*" for library in libraries)
        main = "org.apache.zookeeper.server.ZooKeeperServerMain"
        return [JAVA_HOME / "bin/java", "-Xmx256m", "-cp", jars, main, settings]


class SolrNode(Server):
    """`stop` kills it, as a failing machine would."""

    def __init__(self, folder, port, zookeeper):
        super().__init__(folder, port)
        self.url = f"http://{LOOPBACK}:{port}/solr"
        self._zookeeper = zookeeper

    def _command(self):
        place = ["-p", str(self.port), "--solr-home", self.folder]
        zookeeper = f"{LOOPBACK}:{self._zookeeper.port}"
        return [SOLR / "bin/solr", "start", "-f", "-m", "768m", "-z", zookeeper, *place]

    def _environment(self):
        return {
            "SOLR_JAVA_HOME": str(JAVA_HOME),
            "SOLR_HOST_BIND": LOOPBACK,
            "SOLR_HOST_ADVERTISE": LOOPBACK,
            "SOLR_PID_DIR": str(self.folder),
            "SOLR_LOGS_DIR": str(self.folder / "logs"),
            "SOLR_LOG_LEVEL": "WARN",
            "SOLR_LOGS_REQUESTLOG_ENABLED": "false",
            "SOLR_SECURITY_MANAGER_ENABLED": "false",
            "SOLR_OPTS": QUICK_JAVA,
            "GC_TUNE": "-XX:+UseSerialGC",
        }

    def _answers(self):
        """Only once its copies of the shards have recovered."""
        health = f"{self.url}/admin/info/health?requireHealthyCores=true"
        try:
            return self._is_listening() and httpx.get(health, trust_env=False).is_success
        except httpx.TransportError:
            return False
