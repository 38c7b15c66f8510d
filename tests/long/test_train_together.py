"""Several processes train one model, and training works on Windows."""

import contextlib
import json
import socket
import time
from pathlib import Path

import pytest

import fashion
from environments import environment
from support import run
from test_train_goals import LARGEST_DIFFERENCE
from training import (
    OLD_TF,
    OLD_TORCH,
    TF,
    TINY,
    TORCH,
    answer,
    command,
    inside,  # noqa: F401
    python,
    start,
    train,
)
from under_wine import BUILT, windows, wine

# Without batch normalisation, two halves of a batch must give the gradient of the whole.
OPTIONS = ["pictures", *TINY, "--steps", "20", "--optimizer", "momentum", "--learning-rate", "0.05"]


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [own.getsockname()[1] for own in sockets]
    for own in sockets:
        own.close()
    return ports


def assert_as_one_process(env, metrics):
    alone = train(env, *OPTIONS, "--train-dir", "alone")
    assert (metrics["replicas"], alone["replicas"]) == (2, 1)
    assert python(env, LARGEST_DIFFERENCE, "trained/checkpoint.npz", "alone/checkpoint.npz") < 1e-4
    assert metrics["test_loss"] == pytest.approx(alone["test_loss"], abs=1e-3)


@pytest.mark.parametrize("env", [TORCH, OLD_TORCH, TF, OLD_TF])
def test_two_replicas_learn_what_one_does(env):
    assert_as_one_process(env, train(env, *OPTIONS, "--replicas", "2"))
    more = [option.replace("20", "24") for option in OPTIONS]
    assert train(env, *more, "--replicas", "2")["resumed_from"] == 20


@pytest.mark.parametrize("env", [TORCH, TF])
def test_two_replicas_learn_in_float16(env):
    metrics = train(env, *OPTIONS, "--replicas=2", "--precision=float16")
    alone = train(env, *OPTIONS, "--train-dir=alone")
    assert metrics["test_loss"] == pytest.approx(alone["test_loss"], abs=0.05)


def test_torchrun_can_start_gpumend_itself():
    torchrun = [environment(TORCH) / "bin" / "python", "-m", "torch.distributed.run"]
    where = ["--nproc_per_node=2", "--master_addr=127.0.0.1", f"--master_port={free_ports(1)[0]}"]
    ours = command("train", TORCH, "--cpu", "--json", *OPTIONS)
    done = run(*torchrun, *where, "--no_python", *ours, GLOO_SOCKET_IFNAME="lo")
    assert_as_one_process(TORCH, answer(done))


@pytest.mark.parametrize("env", [TF, OLD_TF])
def test_tf_config_joins_two_workers(env):
    cluster = {"worker": [f"127.0.0.1:{port}" for port in free_ports(2)]}
    configs = [{"cluster": cluster, "task": {"type": "worker", "index": n}} for n in range(2)]
    ours = command("train", env, "--cpu", "--json", *OPTIONS)
    with start(*ours, TF_CONFIG=json.dumps(configs[1])) as second:
        try:
            metrics = answer(run(*ours, TF_CONFIG=json.dumps(configs[0])))
            assert (second.communicate(timeout=60)[0], second.returncode) == ("", 0)
        finally:
            second.kill()
    assert_as_one_process(env, metrics)


def test_torchruns_workers_end_with_gpumend(scratch):
    def workers():
        count = 0
        for process in Path("/proc").glob("[0-9]*"):
            # Any process may end between the listing and the look.
            with contextlib.suppress(OSError):
                count += (process / "cwd").readlink() == scratch
        return count

    before = workers()
    options = ["pictures", *TINY, "--steps=1000000", "--replicas=2"]
    with start(*command("train", TORCH, "--cpu", *options)) as training:
        assert any(line.startswith("Training: ") for line in training.stderr)
        assert workers() >= before + 4
        training.kill()
    for _ in range(300):
        if workers() == before:
            return
        time.sleep(0.1)
    pytest.fail("a worker is still there")


def test_tensorflow_trains_and_predicts_on_windows(built_for_windows):
    variables = {"LC_ALL": "C.UTF-8", "PYTHONPYCACHEPREFIX": "", "PYTHONDONTWRITEBYTECODE": "1"}

    def gpumend(name, *options):
        ours = [name, "--lang", "en", "--json", "--python", windows(environment("win-tf210-train"))]
        return answer(wine(BUILT / "gpumend.exe", *ours, "--cpu", *options, **variables))

    root = fashion.write_folders(Path("我的 图片"), "train", 400)
    (root / "bag").rename(root / "包")
    (root / "包" / "坏.JPG").write_bytes(b"")
    small = ["--model_name=small", "--image-size=28", "--steps=150"]
    metrics = gpumend("train", f"--dataset_dir={root}", *small, "--output_graph=结果\\模型.pb")
    assert metrics["test_accuracy"] > 0.5 and metrics["framework_version"] == "2.10.1"
    assert metrics["skipped"] == [{"file": "我的 图片\\包\\坏.JPG", "reason": "damaged"}]
    assert Path("结果/模型.labels.txt").read_text().split()[-1] == "包"

    predictions = gpumend("predict", "结果\\模型.pb", "我的 图片\\包\\*.png")["predictions"]
    assert sum(own["top"][0]["label"] == "包" for own in predictions) > len(predictions) / 2
