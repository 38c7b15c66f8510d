"""Hides each CUDA library in turn, and holds the doctor against what glibc then really does."""

import re
from pathlib import Path

import pytest

from support import TENSORFLOW_LISTS_GPU, codes, doctor, first_on_path, hidden, missing, run

# The stand-in driver gives no context, so JAX and ONNX Runtime cannot go as far as a device.
# Each script ends at the last load that a working GPU needs.
ORT_LOADS_PROVIDER = """
import ctypes, onnxruntime as o
o.preload_dlls()
for name, mode in ("shared", ctypes.RTLD_GLOBAL), ("cuda", ctypes.RTLD_LOCAL):
    ctypes.CDLL(f"{o.__path__[0]}/capi/libonnxruntime_providers_{name}.so", mode)
"""
JAX_LOADS_WHAT_IT_CHECKS = """
import ctypes, jax_plugins.xla_cuda13 as plugin
plugin._load_nvidia_libraries()
for name in "cudart.so.13 cudnn.so.9 cufft.so.12 cupti.so.13 cublas.so.13 cusparse.so.12".split():
    ctypes.CDLL("lib" + name, 4)  # RTLD_NOLOAD
"""
SCRIPTS = {
    "tf222": TENSORFLOW_LISTS_GPU,
    "tf210": TENSORFLOW_LISTS_GPU,
    "torch216": "import torch; assert torch.cuda.device_count()",
    "torch24": "import torch; assert torch.cuda.device_count()",
    "jax": JAX_LOADS_WHAT_IT_CHECKS,
    "ort": ORT_LOADS_PROVIDER,
}
NVIDIA_FILE = re.compile(r"lib(cu|nv|nccl)\w*\.so\.(\d+|11\.0)$")


def really(prefix, script, variables):
    """Whether the script works, and the file that the loader initialised for each name."""
    done = run(prefix / "bin/python", "-c", script, LD_DEBUG="libs", **variables)
    paths = map(Path, re.findall(r"calling init: (\S+)", done.stderr))
    return done.returncode == 0, {path.name: path.resolve() for path in paths}


def assert_same_files(report, loaded):
    libraries = [own for own in report["frameworks"][0]["libraries"] if own["path"]]
    for library in libraries:
        assert Path(library["path"]).resolve() == loaded.get(
            library["name"], Path(library["path"]).resolve()
        )
    return sum(library["name"] in loaded for library in libraries)


@pytest.mark.parametrize("name", SCRIPTS)
def test_the_doctor_agrees_with_the_loader(name, clone):
    prefix, variables = clone(name), {}
    files = prefix.glob("lib/python3.12/site-packages/nvidia/*/lib/*")
    if name == "tf210":
        assert run("uv", "pip", "install", "-p", prefix, "numpy==1.26.4").returncode == 0
        cuda = clone("cuda112") / "lib"
        files, variables = cuda.iterdir(), first_on_path(cuda)

    works, whole = really(prefix, SCRIPTS[name], variables)
    report = doctor(prefix, **variables)
    assert works and codes(report) == [] and assert_same_files(report, whole) >= 2
    known = {library["name"] for library in report["frameworks"][0]["libraries"]}

    hideable = [file for file in sorted(files) if NVIDIA_FILE.match(file.name)]
    assert len(hideable) > 10
    for file in hideable:
        with hidden(file):
            report = doctor(prefix, **variables)
            # A file that the whole install never opened cannot be missed by that script.
            works, loaded = (True, whole)
            if file.name in whole or file.resolve() in whole.values():
                works, loaded = really(prefix, SCRIPTS[name], variables)
        assert_same_files(report, loaded)
        # cuDNN's parts load at the first kernel, which the stand-in cannot run. ONNX Runtime works
        # without cuDNN, but for some operators.
        loads_later = file.name.startswith("libcudnn_") and name != "ort"
        assert codes(report) == ([] if works and not loads_later else ["library-missing"]), (
            file.name
        )
        if codes(report):
            assert file.name in missing(report) and (file.name in known or loads_later)
