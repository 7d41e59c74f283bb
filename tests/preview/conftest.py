import pytest

import lifegen
from tests.helpers import files_under, write
from tests.preview.helpers import FILM, start_preview


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One preview of `film.yaml`. A test saves that file to have it show something else."""
    folder = tmp_path_factory.mktemp("preview")
    with start_preview(write(folder / "film.yaml", FILM)) as preview:
        yield preview
    assert set(files_under(folder)) <= {"film.yaml", "a.rle", "a.wav"}


@pytest.fixture
def film(server):
    server.save(FILM)
    return server


@pytest.fixture(scope="session")
def frames(tmp_path_factory):
    """The frames that a render of `FILM` has."""
    return list(lifegen.frames(write(tmp_path_factory.mktemp("frames") / "film.yaml", FILM)))
