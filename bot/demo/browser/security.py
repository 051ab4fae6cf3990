"""The checks and headers that keep other sites away from the pages."""

from aiohttp import web
from aiohttp.typedefs import Handler

from i18n import gettext

LOOPBACK_ADDRESS = "127.0.0.1"
_RESPONSE_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'self'; style-src-attr 'unsafe-inline'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@web.middleware
async def reject_foreign_requests(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Reject a request from another origin, or for another host name, as a DNS rebinding attack would send."""
    _, port = request.get_extra_info("sockname", (None, None))
    host = request.headers.get("Host", "").lower()
    if (
        host not in (f"{LOOPBACK_ADDRESS}:{port}", f"localhost:{port}")
        or request.headers.get("Origin") not in (None, f"http://{host}")
        or request.headers.get("Sec-Fetch-Site") not in (None, "none", "same-origin")
    ):
        raise web.HTTPForbidden(text=gettext("Copy the address from the terminal into your browser's address bar."))
    return await handler(request)


async def add_security_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_RESPONSE_HEADERS)
