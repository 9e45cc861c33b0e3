"""The search page, the console, and all that they load. The API fills their empty shells."""

import re
from pathlib import Path, PurePosixPath
from typing import Annotated
from urllib.parse import quote

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader
from starlette.datastructures import URL
from starlette.staticfiles import StaticFiles

from dotori.model.errors import NotFound
from dotori.model.page import PICTURES_FOLDER, Language
from dotori.server import pages
from dotori.server.access.caller import Caller
from dotori.server.access.guards import ANYONE, may
from dotori.server.access.hosts import check_host
from dotori.server.pages.layout import in_language, layout_of
from dotori.server.replies import JsonReply
from dotori.server.routing import COLLECTION, new_router
from dotori.server.state import Served, worker_of

_PAGE_HEADERS = {
    # Documents' pictures may be anywhere. Everything else is ours, and no string becomes markup.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src 'self' data: http: https:; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'self'; require-trusted-types-for 'script'",
    "Referrer-Policy": "strict-origin-when-cross-origin",
    "Cache-Control": "no-cache",
    "Vary": "Accept-Language",
}
# Other sites import the box's modules, and all must change together with an upgrade.
_ASSET_HEADERS = {"Access-Control-Allow-Origin": "*", "Cache-Control": "no-cache"}
_PICTURE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; sandbox",
    "Cache-Control": "max-age=3600",
}

_templates = Environment(loader=PackageLoader(pages.__name__), autoescape=True, trim_blocks=True)
_assets = StaticFiles(directory=Path(pages.__file__).with_name("assets"))

router = new_router("Search page", prefix="")


@router.get(f"{COLLECTION}/layout")
def layout(caller: Annotated[Caller, may("search")], lang: Language = "en") -> JsonReply:
    """The facets, sorts and wording of a search page, from what this caller may see."""
    settings = caller.collection.settings
    return JsonReply(
        layout_of(caller.view, settings, lang)._asdict()
        | {
            "title": _title(caller.served, lang),
            "notice": in_language(settings.page.notice, lang),
            "examples": settings.page.examples,
            "actions": caller.grant.actions if caller.grant else None,
        }
    )


@router.get(f"{COLLECTION}/page", dependencies=[ANYONE], include_in_schema=False)
def page(request: Request, name: str) -> Response:
    """A private collection and a missing one get the same page, which asks for a key."""
    language, served = _language(request), _published(request).get(name)
    notice = served and in_language(served.collection.settings.page.notice, language)
    title = _title(served, language) if served else name
    html = _templates.get_template("page.html").render(title=title, notice=notice, lang=language)
    if served:
        return HTMLResponse(html, headers=_PAGE_HEADERS)
    return HTMLResponse(html, 401, _PAGE_HEADERS | {"WWW-Authenticate": "Bearer"})


@router.get("/", dependencies=[ANYONE], include_in_schema=False)
def home(request: Request) -> Response:
    language = _language(request)
    titles = {
        f"collections/{quote(name, safe='')}/page": _title(served, language)
        for name, served in _published(request).items()
    }
    if len(titles) == 1:
        return RedirectResponse(next(iter(titles)))
    html = _templates.get_template("home.html").render(titles=titles, lang=language)
    return HTMLResponse(html, headers=_PAGE_HEADERS)


@router.get("/console", dependencies=[ANYONE], include_in_schema=False)
def console(request: Request) -> Response:
    """It names no collection, and shows nothing until it is given the admin key."""
    html = _templates.get_template("console.html").render(lang=_language(request))
    return HTMLResponse(html, headers=_PAGE_HEADERS)


@router.get("/console/", dependencies=[ANYONE], include_in_schema=False)
@router.get(f"{COLLECTION}/page/", dependencies=[ANYONE], include_in_schema=False)
def without_last_slash(request: Request) -> Response:
    """People type one. The address is relative, so that it holds behind a proxy's prefix."""
    address = URL(f"../{PurePosixPath(request.scope['path']).name}")
    return RedirectResponse(address.replace(query=str(request.query_params)))


@router.get("/assets/{file:path}", dependencies=[ANYONE], include_in_schema=False)
async def asset(request: Request, file: str) -> Response:
    response = await _assets.get_response(file, request.scope)
    response.headers.update(_ASSET_HEADERS)
    return response


@router.get(f"{COLLECTION}/{PICTURES_FOLDER}/{{path:path}}", include_in_schema=False)
async def picture(
    caller: Annotated[Caller, may("search")], request: Request, path: str
) -> Response:
    files = StaticFiles(directory=caller.collection.folder / PICTURES_FOLDER, check_dir=False)
    if not re.search(r"\.(?:avif|gif|jpe?g|png|svg|webp)$", path, re.IGNORECASE):
        raise NotFound("Only AVIF, GIF, JPEG, PNG, SVG and WebP files are served as pictures.")
    response = await files.get_response(path, request.scope)
    response.headers.update(_PICTURE_HEADERS)
    return response


def _published(request: Request) -> dict[str, Served]:
    check_host(request)
    served = worker_of(request).served
    return {name: each for name, each in served.items() if each.keys.publication()}


def _title(served: Served, language: Language) -> str:
    return in_language(served.collection.settings.page.title, language) or served.name


def _language(request: Request) -> Language:
    """Browsers list their languages in order of preference."""
    wishes = f"{request.query_params.get('lang')},{request.headers.get('accept-language')}"
    first = re.search(r"(?:^|,)\s*(en|ko)\b", wishes.lower())
    return "ko" if first and first[1] == "ko" else "en"
