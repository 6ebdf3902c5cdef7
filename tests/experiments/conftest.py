import pytest


class InProcess:
    """Stands in for Workers, which spares each test the start of another process."""

    run = staticmethod(map)


@pytest.fixture
def workers():
    return InProcess()
