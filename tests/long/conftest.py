import os
import shutil
import tempfile
from pathlib import Path

import pytest

import environments


@pytest.fixture(scope="session", autouse=True)
def built():
    environments.build("--release")
    environments.standin_driver()


@pytest.fixture
def scratch():
    """A folder beside the environments, so that clones can be hard links."""
    folder = Path(tempfile.mkdtemp(dir=environments.HOME))
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def clone(scratch):
    return lambda name: environments.clone(name, scratch / name)


@pytest.fixture(autouse=True)
def no_stray_libraries(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("CUDA_", "STANDIN_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(environments.HOME / "driver"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.delenv("PYTHONPATH", raising=False)
