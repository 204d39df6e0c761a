import pytest


@pytest.fixture
def opened():
    """Make labs that have finished their work, and close them afterwards."""
    labs = []

    def open_lab(kind, /, *arguments, **parameters):
        labs.append(kind(*arguments, **parameters))
        assert labs[-1].wait(120)
        return labs[-1]

    yield open_lab
    for lab in labs:
        lab.close()
        lab.wait(60)
