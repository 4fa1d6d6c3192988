"""The server's dealings with the network: whom it serves, how it tells browsers apart, and that it calls nobody."""

import secrets

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import config, net_util

from gesl.ui.launch import LOOPBACK

_COOKIE = "gesl_browser"


def serves_others() -> bool:
    """By Streamlit's own settings, so that it holds however the server was started."""
    hosts = {config.get_option("server.address"), *config.get_option("server.allowedHosts")}
    return not hosts <= {*LOOPBACK} or bool(config.get_option("server.corsAllowedOrigins"))


def this_browser() -> str:
    """A browser that refuses the cookie is a new one in each tab."""
    cookie = st.context.cookies.get(_COOKIE)
    return cookie if isinstance(cookie, str) and cookie else st.session_state.setdefault(_COOKIE, secrets.token_hex(16))


def _with_cookie(app: ASGIApp) -> ASGIApp:
    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Referrer-Policy"] = "same-origin"  # an address may be the key to a project
                if "text/html" in headers.get("Content-Type", "") and _COOKIE not in HTTPConnection(scope).cookies:
                    headers.append("Set-Cookie", f"{_COOKIE}={secrets.token_hex(16)}; Path=/; HttpOnly; SameSite=Lax")
            await send(message)

        await app(scope, receive, marked if scope["type"] == "http" else send)

    return answer


def private_hosting() -> list[Middleware]:
    """For an unknown origin Streamlit would ask outside hosts for this machine's addresses, whatever its settings."""
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
    return [Middleware(_with_cookie)]
