import pytest

from .routers import filled_in


@pytest.fixture
def api(api):
    """It adds to what it is sent."""
    api.show = filled_in
    return api
