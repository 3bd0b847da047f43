"""What was released keeps working. Add tests here, but never loosen one or rewrite a fixture."""

import tarfile
from pathlib import Path

import pytest


@pytest.fixture(params=["dafbeab"])
def release(request):
    """The folder of what `write_fixtures.py` wrote with one release."""
    return Path(__file__).with_name(request.param)


@pytest.fixture
def unpacked(release, tmp_path):
    def unpack(name):
        with tarfile.open(release / f"{name}.tar.xz") as archive:
            archive.extractall(tmp_path, filter="data")
        return tmp_path / name

    return unpack
