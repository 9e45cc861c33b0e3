"""A real `dotori serve` process, and a plain web site, each on a free loopback port."""

import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import httpx
import jwt

ADMIN_KEY = "the-admin-key-of-the-tests"
PATIENCE_SECONDS = 240


class Server:
    """Use it in a `with` block. `admin` is an httpx client that sends the admin key."""

    def __init__(self, *arguments, command="serve", admin_key=ADMIN_KEY, env=None, **popen):
        self._output = tempfile.NamedTemporaryFile("ab")  # noqa: SIM115
        self._clients = []
        self.admin_key = admin_key
        self.process = subprocess.Popen(
            [sys.executable, "-m", "dotori", command, "--port", "0", *map(str, arguments)],
            env={**os.environ, "DOTORI_ADMIN_KEY": admin_key or "", **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=self._output,
            **popen,
        )
        try:
            self.url = self.wait_for(lambda: re.search(r"http://[\d.]+:\d+", self.output))[0]
            self.admin = self.client(admin_key)
            self.wait_for(lambda: self.admin.get("/ready").is_success)
        except BaseException:
            self.kill()
            raise

    @property
    def output(self):
        """All that it has printed and logged."""
        with open(self._output.name, encoding="utf-8") as text:  # noqa: PTH123
            return text.read()

    def client(self, key=None, collection=None):
        """With a collection, paths are relative to it."""
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._clients.append(
            httpx.Client(
                base_url=f"{self.url}/collections/{collection}" if collection else self.url,
                headers=headers,
                timeout=PATIENCE_SECONDS,
                trust_env=False,
                verify=False,  # There is no TLS here, and loading the certificates is slow.
            )
        )
        return self._clients[-1]

    def create_key(self, collection, **options):
        """The reply has `key`, `id` and, for a public key, `signing_secret`."""
        reply = self.admin.post(f"/collections/{collection}/keys", json=options)
        return reply.raise_for_status().json()

    def wait_for(self, condition):
        def while_it_runs():
            assert self.process.poll() is None, "The server ended."
            return condition()

        try:
            return eventually(while_it_runs)
        except AssertionError:
            print(self.output[-10_000:])
            raise

    def stop(self):
        """Shut it down gracefully, and give its exit status."""
        self.process.terminate()
        return self.process.wait(PATIENCE_SECONDS)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for client in self._clients:
            client.close()
        try:
            self.stop()
        finally:
            self.kill()
            if exception[0]:
                print(self.output[-10_000:])
            self._output.close()


@contextmanager
def static_site(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, args=[0.05], daemon=True).start()
        site.folder, site.url = folder, f"http://127.0.0.1:{site.server_port}"
        yield site
        site.shutdown()


def eventually(condition):
    """The first true value of a condition. The pauses grow, to leave a slow machine its core."""
    started = time.monotonic()
    while not (outcome := condition()):
        waited = time.monotonic() - started
        assert waited < PATIENCE_SECONDS, "Waited in vain."
        time.sleep(min(0.01 + waited / 10, 0.1))
    return outcome


def token_for(key, secret=None, algorithm="HS256", **claims):
    claims = {"iss": key["id"], "sub": "u1", "exp": time.time() + 3_600, **claims}
    given = {name: value for name, value in claims.items() if value is not None}
    return jwt.encode(given, key["signing_secret"] if secret is None else secret, algorithm)


def ids(reply):
    return [hit["id"] for hit in reply.raise_for_status().json()["hits"]]


def refusal(reply):
    """An error's status and code."""
    return reply.status_code, reply.json()["error"]["code"]
