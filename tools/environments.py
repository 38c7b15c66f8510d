"""Real framework installs, for the long tests and the benchmark. Each is built on its first use.

They live in `GPUMEND_ENVS` (by default `target/envs`), and take about 60 GB together. Building
them needs uv and micromamba on `PATH`.
"""

from __future__ import annotations

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = Path(os.environ.get("GPUMEND_ENVS", ROOT / "target" / "envs"))
# `debug` spares a release build, where speed is not what is measured.
PROFILE = os.environ.get("GPUMEND_PROFILE", "release")
CUDNN = "9.29.0.40"
# The last that TensorFlow 2.22 imports with.
NUMPY = "numpy==2.5.5"


@dataclass(frozen=True)
class Recipe:
    """Without conda packages it is a uv venv on Python 3.12."""

    wheels: str = ""
    conda: str = ""
    windows: bool = False


RECIPES = {
    "tf222": Recipe(f"tensorflow[and-cuda]==2.22.0 nvidia-cudnn-cu12=={CUDNN} {NUMPY}"),
    "tf221": Recipe(f"tensorflow[and-cuda]==2.21.0 nvidia-cudnn-cu12=={CUDNN} {NUMPY}"),
    "tf210": Recipe("tensorflow==2.10.1 numpy==2.2.6", "python=3.10 pip"),
    "tf13": Recipe("tensorflow-gpu==1.3.0 protobuf==3.19.6", "python=3.6 pip"),
    "tf13-cpu": Recipe("tensorflow==1.3.0 protobuf==3.19.6", "python=3.6 pip"),
    "tf115-cpu": Recipe("tensorflow-cpu==1.15.0 protobuf==3.19.6", "python=3.7 pip"),
    "torch216": Recipe("torch==2.16.0 numpy"),
    "torch251": Recipe("torch==2.5.1 numpy setuptools"),
    "vllm": Recipe("vllm==0.36.0"),
    "bare": Recipe("numpy"),
    "ffmpeg": Recipe(conda="ffmpeg=7"),
    "conda-torch": Recipe(conda="python=3.12 pytorch=*=cpu_generic* torchvision"),
    "torch24": Recipe("torch==2.4.1 torchvision==0.19.1"),
    "jax": Recipe(f"jax[cuda13]==0.12.1 nvidia-cudnn-cu13=={CUDNN}"),
    "ort": Recipe(f"onnxruntime-gpu[cuda,cudnn]==1.32.0 nvidia-cudnn-cu13=={CUDNN}"),
    "tf222-train": Recipe(f"tensorflow==2.22.0 {NUMPY} pillow huggingface_hub safetensors"),
    "tf210-train": Recipe(
        "tensorflow==2.10.1 numpy==1.26.4 pillow huggingface_hub safetensors", "python=3.10 pip"
    ),
    "torch216-train": Recipe("torch==2.16.0 timm"),
    "torch20-train": Recipe("torch==2.0.1 torchvision==0.15.2 numpy==1.26.4 timm", "python=3.10"),
    "cuda92": Recipe(conda="cudatoolkit=9.2.148"),
    "cuda112": Recipe(conda="cudatoolkit=11.2.2 cudnn=8.1.0.77"),
    "nvidia-tools": Recipe(conda="cuda-cuobjdump cuda-driver-dev"),
    "ptxas11": Recipe("nvidia-cuda-nvcc-cu11==11.8.89"),
    "shells": Recipe(conda="fish powershell tcsh zsh"),
    "jupyter": Recipe("nbconvert ipykernel"),
    "poetry": Recipe("poetry==2.5.3"),
    "python36": Recipe(conda="python=3.6"),
    "glibc217": Recipe(conda="sysroot_linux-64=2.17"),
    "base": Recipe(conda="python=3.12"),
    "win-tf210": Recipe("tensorflow==2.10.1 numpy==1.26.4", "python=3.10", windows=True),
    "win-tf210-train": Recipe("tensorflow==2.10.1 numpy==1.26.4 pillow", "python=3.10", True),
    "win-tf13": Recipe("--no-deps tensorflow-gpu==1.3.0 numpy protobuf six", "python=3.6", True),
    "win-tf222": Recipe(f"tensorflow==2.22.0 {NUMPY}", "python=3.12", windows=True),
    "win-bare": Recipe("numpy", "python=3.12", windows=True),
    "win-torch": Recipe("torch==2.16.0", "python=3.12", windows=True),
}


def environment(name: str) -> Path:
    recipe, prefix = RECIPES[name], HOME / name
    stamp = HOME / f"{name}.recipe"
    if stamp.is_file() and stamp.read_text() == repr(recipe):
        return prefix
    shutil.rmtree(prefix, ignore_errors=True)
    HOME.mkdir(parents=True, exist_ok=True)
    if recipe.conda:
        platform = ["--platform", "win-64"] if recipe.windows else []
        channel = ["--override-channels", "--channel", "conda-forge"]
        run("micromamba", "create", "-qy", *channel, *platform, "-p", prefix, *recipe.conda.split())
    else:
        run("uv", "venv", "--quiet", "--python", environment("base") / "bin" / "python", prefix)
    if recipe.windows:
        # pip lands in `lib` here, and Windows could not tell that folder from `Lib`.
        shutil.rmtree(prefix / "lib", ignore_errors=True)
        install_for_windows(prefix, recipe.conda.removeprefix("python="), recipe.wheels.split())
    elif recipe.wheels:
        run("uv", "pip", "install", "-q", "-p", prefix / "bin" / "python", *recipe.wheels.split())
    stamp.write_text(repr(recipe))
    return prefix


def install_for_windows(prefix: Path, python: str, wheels: list[str]) -> None:
    target = ["--target", str(prefix / "Lib" / "site-packages"), "--only-binary", ":all:"]
    platform = ["--python-platform", "windows", "--python-version", python]
    run("uv", "pip", "install", "-q", "-p", environment("base"), *target, *platform, *wheels)


def clone(name: str, to: Path) -> Path:
    """A copy made of hard links: remove or replace its files, and never write into one."""
    run("cp", "-al", environment(name), to)
    return to


def build(*options: str) -> None:
    """Builds gpumend and the stand-in driver."""
    if PROFILE == "debug":
        # With all targets, the dependencies have the features of `cargo test`, so its build serves.
        options = (*(option for option in options if option != "--release"), "--all-targets")
    run("cargo", "build", "--quiet", "--manifest-path", ROOT / "Cargo.toml", *options)


def standin_driver() -> Path:
    """A folder to put on `LD_LIBRARY_PATH`, after a build."""
    folder = HOME / "driver"
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("libcuda.so.1", "libnvidia-ml.so.1"):
        # Writing into the old file would crash a test that has it loaded.
        new = folder / f"new-{os.getpid()}"
        shutil.copy(ROOT / "target" / PROFILE / "libgpumend_standin.so", new)
        new.replace(folder / name)
    return folder


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)
