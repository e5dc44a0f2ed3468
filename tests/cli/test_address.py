import socket
from unittest import mock

import pytest

from puzzles_widgets.server.web.addresses import name_on_network


@pytest.fixture
def probe(monkeypatch):
    """Stands in for the socket that asks the system for a route."""
    fake = mock.MagicMock()
    monkeypatch.setattr(socket, "socket", fake)
    monkeypatch.setattr(socket, "gethostname", lambda: "classroom")
    return fake.return_value.__enter__.return_value


def test_the_link_names_this_computers_address_on_its_network(probe):
    probe.getsockname.return_value = ("192.168.1.20", 50000)
    assert name_on_network("0.0.0.0") == "192.168.1.20"


def test_with_no_route_the_link_falls_back_on_the_computers_name(probe):
    probe.connect.side_effect = OSError("unreachable")
    assert name_on_network("0.0.0.0") == "classroom"
