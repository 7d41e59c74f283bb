"""Runs the preview's web server, with Starlette and uvicorn, in a thread of its own.

It has the files of `static/` and the methods of `Routes`, and no way to reach any other file.
"""

import logging
import re
import socket
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http import HTTPStatus
from pathlib import Path

import uvicorn
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lifegen.base.errors import LifegenError
from lifegen.preview.outline import describe_problems
from lifegen.preview.routes import Query, Routes, Superseded, make_json_response
from lifegen.preview.session import Session, list_problems

_STATIC = Path(__file__).with_name("static")
# Python would take these from Windows' registry, where they are sometimes wrong.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_RESPONSE_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_LOOPBACK_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")
_REFUSAL = (
    "Only the preview's own page may use this server. Open it at localhost or 127.0.0.1. "
    "If it runs on another machine, forward its port to this one, as `ssh -L` does."
)


@contextmanager
def serve(session: Session, listener: socket.socket) -> Iterator[None]:
    """Answer requests on a socket for the length of a `with` block."""
    with (
        tempfile.TemporaryDirectory(prefix="lifegen-", ignore_cleanup_errors=True) as folder,
        closing(Routes(session, Path(folder))) as routes,
    ):
        app = OwnPageOnly(_make_app(routes))
        config = uvicorn.Config(
            app, log_config=None, log_level=logging.ERROR, lifespan="off", ws="none"
        )
        # The thread ends with the process. A polite shutdown would wait for the page's requests.
        threading.Thread(target=uvicorn.Server(config).run, args=[[listener]], daemon=True).start()
        yield


def _make_app(routes: Routes) -> Starlette:
    files = {f"/{path.name}": path for path in _STATIC.iterdir() if path.suffix in _MEDIA_TYPES}
    files["/"] = files.pop("/index.html")
    served = [Route(address, _serve_file(path)) for address, path in files.items()]
    served += [Route(f"/{each.__name__}", _serve_method(each)) for each in routes.list_routes()]
    return Starlette(routes=served)


def _serve_file(path: Path) -> Callable[[Request], Response]:
    return lambda request: FileResponse(path, media_type=_MEDIA_TYPES[path.suffix])


def _serve_method(method: Callable[[Query], Response]) -> Callable[[Request], Response]:
    def answer(request: Request) -> Response:
        try:
            query = Query.model_validate(dict(request.query_params))
        except ValidationError as error:
            return PlainTextResponse(str(error), HTTPStatus.BAD_REQUEST)
        try:
            return method(query)
        except Superseded:
            return Response(status_code=HTTPStatus.NO_CONTENT)
        except (LifegenError, MemoryError, OSError) as error:
            problems = describe_problems(list_problems(error))
            return make_json_response(problems, HTTPStatus.UNPROCESSABLE_ENTITY)

    return answer


class OwnPageOnly:
    """Wraps an ASGI app, and passes on only those requests that its own page could have made.

    Any page can make a browser send requests to this machine. It can even read the answers, by
    making its own host name point here. Such a request has another Host or Origin, and is refused.
    The port may be any, as a forwarded one often has another number.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        refusal = PlainTextResponse(_REFUSAL, HTTPStatus.FORBIDDEN)
        app = self._app if self._is_from_own_page(scope) else refusal
        await app(scope, receive, send_with_headers)

    def _is_from_own_page(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        own_origin = f"http://{host}"
        # An image or a sound is fetched with no Origin. A link to the page itself may be anywhere.
        is_from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_from_elsewhere and scope["path"] != "/":
            return False
        is_loopback = bool(_LOOPBACK_HOST.fullmatch(host))
        return is_loopback and headers.get("origin", own_origin) == own_origin
