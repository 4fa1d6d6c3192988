"""Whom the server lets in, and that it asks nobody. No test here opens a socket."""

import socket
from itertools import pairwise
from unittest.mock import Mock

import pytest
from streamlit import config, net_util
from streamlit.testing.v1.util import patch_config_options
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed

import app
import gesl
from gesl.ui.hosting import serves_others
from gesl.ui.launch import LOOPBACK, server_arguments


def started(host="127.0.0.1", allowed=(), public=None):
    arguments = server_arguments(host, None, False, allowed, public)
    hosts, origins = (
        [value for name, value in pairwise(arguments) if name == f"--server.{flag}"]
        for flag in ("allowedHosts", "corsAllowedOrigins")
    )
    config.get_config_options()
    return patch_config_options(
        {"server.address": host, "server.allowedHosts": hosts or LOOPBACK, "server.corsAllowedOrigins": origins}
    )


@pytest.fixture(autouse=True)
def outside(monkeypatch):
    monkeypatch.setattr(net_util, "_make_blocking_http_get", calls := Mock(return_value=None))
    monkeypatch.setattr(socket, "socket", calls)
    return calls


def test_an_unknown_origin_is_refused_without_a_call_to_anyone(outside):
    with started():
        assert app.app is not None and not _is_origin_allowed("https://stranger.example", "localhost:8501")
    assert not outside.called


@pytest.mark.parametrize("given", ["gesl.example", "gesl.example:8443", "https://GESL.example/"])
def test_the_public_host_is_let_in_whatever_host_the_proxy_passes_on(given):
    with started(public=given):
        assert all(_is_origin_allowed("https://gesl.example", host) for host in ("gesl.example", "127.0.0.1:8501"))
        assert not _is_origin_allowed("https://stranger.example", "gesl.example")
    with pytest.raises(gesl.InputError, match="Give a name"):
        started(public="*")


@pytest.mark.parametrize("options", [{}, {"host": "0.0.0.0"}, {"allowed": ["lab.example"]}, {"public": "gesl.example"}])
def test_any_way_in_for_others_hides_the_list(options):
    with started(**options):
        assert serves_others() == bool(options)
