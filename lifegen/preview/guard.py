"""Defines `OwnPageOnly`, which keeps web pages from using the preview's server.

Any page can make a browser send requests to this machine. It can even read the answers, by making
its own host name point here. Such a request has another Host or Origin, and is refused.
The port may be any, as a forwarded one often has another number.
"""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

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


class OwnPageOnly:
    """Wraps an ASGI app, and passes on only those requests that its own page could have made."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        refusal = PlainTextResponse(_REFUSAL, 403)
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
