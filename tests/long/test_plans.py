"""What `plan --emit` writes, given to the tools that read it."""

import json
import urllib.request

import pytest

from environments import environment
from support import GPUMEND, TENSORFLOW_LISTS_GPU, run

PLANS = [
    ("tensorflow-gpu==1.3.0", "GTX 1060"),
    ("tensorflow==1.15 keras", "GTX 1060"),
    ("tensorflow==2.1", "GTX 950M"),
    ("tensorflow==2.4", "RTX 3060"),
    ("tensorflow==2.6", "RTX 3060"),
    ("tensorflow==2.10 keras", "RTX 3060"),
    ("tensorflow==2.13", "RTX 3060"),
    ("tensorflow==2.14", "RTX 3060"),
    ("tensorflow==2.15", "T4"),
    ("tensorflow", "1080ti"),
    ("tensorflow", "RTX 5090"),
    ("torch torchvision torchaudio", "RTX 4090"),
    ("torch==1.13 torchvision", "V100"),
    ("torch==2.2 torchvision", "A100"),
    ("torch", "1080ti"),
    ("jax", "1080ti"),
    ("jax keras", "H100"),
    ("onnxruntime", "RTX 3060"),
    ("onnxruntime", "GTX 1060"),
    ("onnxruntime==1.27", "RTX 3060"),
    ("onnxruntime==1.18", "RTX 3060"),
    ("onnxruntime==1.20", "RTX 3060"),
    ("torch tensorflow jax", "RTX 4090"),
    ("torch tensorflow", "1080ti"),
    ("torch jax onnxruntime", "RTX 4090"),
    ("tensorflow onnxruntime", "RTX 3060"),
]


def plan(specs, gpu, system, *options):
    return run(GPUMEND, "plan", *specs.split(), "--gpu", gpu, "--os", system, *options).stdout


def is_reachable(url):
    try:
        urllib.request.urlopen(url, timeout=10).close()
    except OSError:
        return False
    return True


def solvable():
    """Windows has no GPU build of JAX, nor of TensorFlow from 2.11."""
    for specs, gpu in PLANS:
        yield specs, gpu, "wsl2"
        late_tensorflow = any(f"tensorflow==2.{minor}" in specs for minor in (13, 14, 15))
        if not ("jax" in specs or late_tensorflow or "5090" in gpu):
            yield specs, gpu, "windows"


@pytest.mark.parametrize(("specs", "gpu", "system"), list(solvable()))
def test_uv_resolves_the_requirements(specs, gpu, system, scratch):
    solution = json.loads(plan(specs, gpu, system, "--json"))["solution"]
    if solution["index_url"] and not is_reachable(solution["index_url"]):
        pytest.skip("PyTorch's index cannot be reached")
    (scratch / "in.txt").write_text(plan(specs, gpu, system, "--emit", "requirements"))
    platform = "windows" if system == "windows" else "x86_64-manylinux_2_28"
    done = run(
        *["uv", "pip", "compile", scratch / "in.txt", "--python", environment("base")],
        *["--python-version", solution["python"], "--python-platform", platform],
        *["--index-strategy", "unsafe-best-match"],
    )
    assert done.returncode == 0, done.stderr
    cudnn = solution["installed_cudnn"]
    if cudnn and cudnn.count(".") == 3:
        assert f"=={cudnn}\n" in done.stdout


def test_uv_locks_the_project_section(scratch):
    (scratch / "pyproject.toml").write_text(
        plan("tensorflow", "1080ti", "wsl2", "--emit", "uv").replace("3.13", "3.12")
    )
    done = run("uv", "lock", "--project", scratch, "--python", environment("base"))
    assert done.returncode == 0, done.stderr
    assert '"nvidia-cudnn-cu12"\nversion = "9.10.2.21"' in (scratch / "uv.lock").read_text()


def test_the_conda_file_gives_an_old_tensorflow_that_lists_the_gpu(scratch):
    (scratch / "env.yml").write_text(plan("tensorflow==2.3", "T4", "wsl2", "--emit", "conda"))
    done = run("micromamba", "create", "-qy", "-p", scratch / "env", "-f", scratch / "env.yml")
    assert done.returncode == 0, done.stderr
    report = json.loads(
        run(
            GPUMEND, "--json", "--shell", "bash", "--python", scratch / "env", STANDIN_GPUS="T4=7.5"
        ).stdout
    )
    script = f'{report["findings"][0]["fix"][0]["command"]}\n"$0" -c "$1"'
    done = run(
        "bash",
        "-c",
        script,
        scratch / "env/bin/python",
        TENSORFLOW_LISTS_GPU,
        STANDIN_GPUS="T4=7.5",
    )
    assert done.returncode == 0, done.stderr
