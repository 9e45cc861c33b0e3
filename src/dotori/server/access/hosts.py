"""The names under which the server answers a request with no key.

A web page can point its own domain at 127.0.0.1 (DNS rebinding), and then read the replies as its
own. It can set any header but `Host`, so a proxy's `X-Forwarded-Host` proves nothing.
"""

import re
from fnmatch import fnmatchcase

from fastapi import Request

from dotori.server.errors import UnknownHost
from dotori.server.state import worker_of

# No DNS server has a say in what these mean.
_UNBINDABLE = re.compile(r"[\d.]*|\[[\da-f:.]+\]|(.+\.)?localhost")


def check_host(request: Request) -> None:
    host = re.sub(r"\.?(:\d*)?$", "", request.headers.get("host", "")[:300].lower())
    allowed = worker_of(request).deployment.allowed_hosts
    if not (_UNBINDABLE.fullmatch(host) or any(fnmatchcase(host, name) for name in allowed)):
        raise UnknownHost(
            f'This server does not know itself as "{host}". If that is its name, as it may be '
            "behind a proxy, the operator must give it to dotori serve --allow-host."
        )
