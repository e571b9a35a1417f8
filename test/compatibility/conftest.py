import shutil

import pytest
from released import V1


@pytest.fixture
def project(tmp_path):
    """A copy, so that nothing rests on where the files were written."""
    return shutil.copytree(V1, tmp_path / "project")
