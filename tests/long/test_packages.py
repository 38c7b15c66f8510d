"""gpumend as strangers get it: the wheel, the build for old clusters, and `cargo install`."""

import json
import os
import re
import subprocess

import pytest

from changes import lists_gpus
from environments import HOME, PROFILE, ROOT, clone, environment
from support import run


def built_wheel(folder, *options):
    tools = ["uvx", "--with-requirements", ROOT / "tools/release-requirements.txt", "maturin"]
    subprocess.run([*tools, "build", "--release", "--out", folder, *options], cwd=ROOT, check=True)
    (wheel,) = folder.glob("*.whl")
    return wheel


def works(scratch, *program):
    def answer(*arguments):
        variables = {**os.environ, "HOME": str(scratch), "PATH": "/nonexistent"}
        done = subprocess.run(
            [*program, *arguments, "--json"], cwd=scratch, env=variables, capture_output=True
        )
        return json.loads(done.stdout)

    assert answer()["verdict"] == "no-framework"
    assert answer("plan", "torch")["solution"]["frameworks"][0]["name"] == "torch"
    assert answer("bench", "--size", "200", "--workload", "matmul")["results"][0]["gflops"] > 0


def serves_a_new_user(scratch, program):
    """With an empty home folder, and neither uv nor conda on `PATH`."""
    prefix = clone("torch216", scratch / "broken")
    misfit = ["--no-deps", "torchvision==0.20.1", "pillow"]
    assert run("uv", "pip", "install", "-q", "-p", prefix, *misfit).returncode == 0
    (scratch / "repo").mkdir()
    (scratch / "repo/requirements.txt").write_text("torch==2.4.1\ntorchvision\n")
    (scratch / "user/.local/share/gpumend").mkdir(parents=True)
    (HOME / "downloads").mkdir(exist_ok=True)
    (scratch / "user/.local/share/gpumend/downloads").symlink_to(HOME / "downloads")

    def typed(*words):
        user = {"HOME": str(scratch / "user"), "PATH": f"{prefix}/bin:/usr/bin:/bin"}
        return run("env", "--chdir", scratch, program, *words, LC_ALL="C.UTF-8", **user)

    def imports_torchvision(prefix):
        return run(prefix / "bin/python", "-c", "import torchvision").returncode == 0

    found = typed()
    assert found.returncode == 1 and "broken: torchvision" in found.stdout, found
    assert not imports_torchvision(prefix)
    fixed = typed("fix", "--yes")
    assert fixed.returncode == 0, fixed
    assert imports_torchvision(prefix) and typed().returncode == 0

    installed = typed("install", "./repo", "--into", "repo-env", "--nearest", "--yes")
    assert installed.returncode == 0, installed
    assert imports_torchvision(scratch / "repo-env")
    lists_gpus(scratch / "repo-env", "torch", 1)


@pytest.mark.parametrize(
    "options", [(), ("--zig", "--compatibility", "manylinux2014")], ids=["plain", "release"]
)
def test_the_wheel_installs_into_python_3_6(scratch, options):
    wheel, prefix = built_wheel(scratch, *options), scratch / "env"
    assert run(environment("python36") / "bin/python", "-m", "venv", prefix).returncode == 0
    # The pip that comes with 3.6 knows none of the later Linux tags.
    assert run(prefix / "bin/pip", "install", "--upgrade", "pip").returncode == 0
    assert run(prefix / "bin/pip", "install", "--no-index", wheel).returncode == 0
    works(scratch, prefix / "bin/gpumend")
    assert (prefix / "share/man/man1/gpumend.1").is_file()
    assert run("uvx", "--from", wheel, "gpumend", "--version").stdout.startswith("gpumend ")
    if options:
        runs_on_glibc_2_17(scratch, wheel, prefix / "bin/gpumend")
    else:
        serves_a_new_user(scratch, prefix / "bin/gpumend")


def runs_on_glibc_2_17(scratch, wheel, program):
    assert "manylinux2014" in wheel.name
    needed = re.findall(r"GLIBC_2\.(\d+)", run("objdump", "-T", program).stdout)
    assert max(map(int, needed)) <= 17
    (libraries,) = environment("glibc217").glob("*/sysroot/lib64")
    use_old = ["--set-interpreter", libraries / "ld-linux-x86-64.so.2", "--set-rpath", libraries]
    assert run("uvx", "patchelf", *use_old, "--force-rpath", program).returncode == 0
    works(scratch, program)


def test_cargo_installs_the_committed_tree(scratch):
    command = ["cargo", "install", "--locked", "--git", ROOT.as_uri(), "--root", scratch]
    # In the checkout's `target`, cargo would take the program that is there, and build nothing.
    command += ["--target-dir", scratch / "target", *(["--debug"] if PROFILE == "debug" else [])]
    subprocess.run(command, cwd=scratch, check=True)
    works(scratch, scratch / "bin/gpumend")
    serves_a_new_user(scratch, scratch / "bin/gpumend")
