import pytest
from simulation import Simulator


@pytest.fixture(scope="session")
def simulator(tmp_path_factory):
    return Simulator(tmp_path_factory.mktemp("simulator"))
