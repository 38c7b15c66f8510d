"""The doctor on real Linux installs, and its cures pasted into a shell."""

import json
import re

import pytest

from environments import environment
from support import (
    GPUMEND,
    PASCAL,
    TENSORFLOW_LISTS_GPU,
    codes,
    commands,
    doctor,
    first_on_path,
    missing,
    run,
)


def cure(prefix, check="pass", **variables):
    """Pastes each error's commands into one shell, then runs the check and the doctor there."""
    errors = [f for f in doctor(prefix, **variables)["findings"] if f["severity"] == "error"]
    pasted = "\n".join(command for finding in errors for command in commands(finding))
    script = f'set -e\n{{\n{pasted}\n"$1/bin/python" -c "$2"\n}} >&2\n"$0" --json --python "$1"'
    done = run("bash", "-c", script, GPUMEND, prefix, check, **variables)
    assert errors and done.returncode == 0, done.stderr[-3000:] + done.stdout[:3000]
    return json.loads(done.stdout)


@pytest.mark.parametrize("name", ["tf222", "torch216", "torch24", "jax"])
def test_a_healthy_install_is_ready(name):
    assert doctor(environment(name))["findings"] == []


@pytest.mark.parametrize("name", ["tf222", "tf221", "torch216", "jax", "ort"])
def test_without_nvidia_hardware_it_is_cpu_only(name):
    assert doctor(environment(name), LD_LIBRARY_PATH="")["verdict"] == "cpu-only"


def test_tensorflow_2_21_misses_a_library_that_is_installed():
    prefix = environment("tf221")
    assert missing(doctor(prefix)) == {"libcusolver.so.11"}
    assert run(prefix / "bin/python", "-c", TENSORFLOW_LISTS_GPU).returncode != 0
    assert cure(prefix, TENSORFLOW_LISTS_GPU)["verdict"] == "ready"


def test_onnxruntime_needs_its_preload():
    report = doctor(environment("ort"))
    assert (codes(report), codes(report, "warning")) == ([], ["library-missing"])
    assert "preload_dlls()" in report["findings"][0]["summary"]


def test_a_cudnn_without_pascal_kernels_is_pinned(clone):
    prefix = clone("tf222")
    report = doctor(prefix, **PASCAL)
    assert codes(report) == ["gpu-too-old"]
    assert commands(report["findings"][0])[0].endswith("nvidia-cudnn-cu12==9.10.2.21")
    cured = cure(prefix, TENSORFLOW_LISTS_GPU, **PASCAL)
    assert (cured["verdict"], cured["frameworks"][0]["cudnn"]) == ("ready", "9.10.2")


def test_jax_moves_to_cuda_12_for_pascal(clone):
    cured = cure(clone("jax"), "import jax", **PASCAL)
    assert (cured["verdict"], cured["frameworks"][0]["cuda"]) == ("ready", "12")


def test_torch_on_an_old_gpu_or_driver_gets_the_last_cuda_12_build():
    old_driver = {"STANDIN_DRIVER": "535.54.03", "STANDIN_CUDA": "12020"}
    for variables, code in [(PASCAL, "gpu-too-old"), (old_driver, "driver-too-old")]:
        report = doctor(environment("torch216"), **variables)
        assert codes(report) == [code]
        assert "torch==2.14.1+cu126" in commands(report["findings"][0])[-1]
        assert ("580 or later" in str(report["findings"][0]["fix"])) == (code == "driver-too-old")


def test_an_older_cudnn_on_the_path_is_named():
    older = environment("torch24") / "lib/python3.12/site-packages/nvidia/cudnn/lib"
    report = doctor(environment("tf222"), **first_on_path(older))
    assert codes(report) == ["cudnn-mismatch"]
    assert f"9.1.0 ({older}/libcudnn.so.9, through LD_LIBRARY_PATH" in str(report["findings"])
    assert cure(environment("tf222"), **first_on_path(older))["verdict"] == "ready"


def test_tensorflow_2_10_needs_numpy_1_and_cuda_11(clone):
    prefix = clone("tf210")
    assert codes(doctor(prefix)) == ["numpy-abi", "library-missing"]
    assert codes(doctor(prefix, **first_on_path(environment("cuda112") / "lib"))) == ["numpy-abi"]
    assert cure(prefix, TENSORFLOW_LISTS_GPU)["verdict"] == "ready"


def test_tensorflow_1_3_misses_more_than_its_import_says():
    prefix = environment("tf13")
    report = doctor(prefix, **PASCAL)
    cuda = {f"lib{name}.so.8.0" for name in ("cudart", "cublas", "cufft", "curand", "cusolver")}
    assert (codes(report), missing(report)) == (["library-missing"], cuda | {"libcudnn.so.6"})
    assert "libcusolver.so.8.0" in run(prefix / "bin/python", "-c", "import tensorflow").stderr
    assert codes(doctor(prefix)) == ["gpu-too-new", "library-missing"]


def test_onnxruntime_installed_over_its_gpu_build_is_a_conflict(clone):
    prefix = clone("ort")
    assert run("uv", "pip", "install", "-p", prefix, "onnxruntime==1.32.0").returncode == 0
    assert codes(doctor(prefix)) == ["package-conflict"]
    check = "import onnxruntime as o; assert 'CUDAExecutionProvider' in o.get_available_providers()"
    assert codes(cure(prefix, check)) == []


def test_an_nvjitlink_that_is_too_old_for_cusparse_is_a_conflict(clone):
    prefix = clone("torch24")
    wheels = ["nvidia-cusparse-cu12==12.5.10.65", "nvidia-nvjitlink-cu12==12.1.105"]
    assert run("uv", "pip", "install", "-p", prefix, "--no-deps", *wheels).returncode == 0
    assert (
        "undefined symbol: __nvJitLink" in run(prefix / "bin/python", "-c", "import torch").stderr
    )
    assert codes(doctor(prefix)) == ["library-conflict"]
    assert codes(cure(prefix, "import torch")) == []


def test_nvidias_stub_is_recognised(scratch):
    stub = environment("nvidia-tools") / "lib/stubs/libcuda.so"
    (scratch / "libcuda.so.1").symlink_to(stub)
    report = doctor(environment("torch216"), **first_on_path(scratch))
    assert codes(report) == ["library-conflict"] and "stub" in report["findings"][0]["summary"]


def test_the_architectures_are_those_that_cuobjdump_lists():
    plugin = "lib/python3.12/site-packages/jax_plugins/xla_cuda13/xla_cuda_plugin.so"
    cuobjdump = environment("nvidia-tools") / "bin/cuobjdump"
    kernels = doctor(environment("jax"))["frameworks"][0]["kernels"]
    for kind, option in [("sass", "--list-elf"), ("ptx", "--list-ptx")]:
        listed = re.findall(
            r"sm_(\d+)(\d[af]?)\.", run(cuobjdump, option, environment("jax") / plugin).stdout
        )
        assert set(kernels[kind]) == {".".join(parts) for parts in listed} != set()
