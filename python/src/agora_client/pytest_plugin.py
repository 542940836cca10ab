"""The fixture agora_market, which pytest finds once this package is installed."""

from collections.abc import Iterator

import pytest

from .testing import Market


def pytest_configure(config: pytest.Config) -> None:
    """Declare the marker."""
    config.addinivalue_line(
        "markers", "agora(workspace=None, agora=None, seed=0): what agora_market serves, from pytest's rootdir"
    )


@pytest.fixture
def agora_market(request: pytest.FixtureRequest) -> Iterator[Market]:
    """A fresh market for one test: Heraklion, or the workspace that @pytest.mark.agora names."""
    marker = request.node.get_closest_marker("agora")
    options = dict(zip(("workspace", "agora", "seed"), marker.args, strict=False), **marker.kwargs) if marker else {}
    if options.get("workspace") is not None:
        options["workspace"] = request.config.rootpath / options["workspace"]
    with Market(**options) as market:
        yield market
