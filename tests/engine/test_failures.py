"""A dying worker, Ctrl-C and a fault of our own end with no traceback, hang or false success."""

import os
import signal
import subprocess
import sys

import pytest
from sandbox import BUG, run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the faults reach workers by fork")

#: The command, with a fault in one step of the work on `b.py`.
FAULTY = """
import os, signal, sys, time
from iterlint.cli import main
from iterlint.engine import run, worker

def with_fault(step):
    def faulty(*arguments):
        if any(str(getattr(argument, "path", argument)).endswith("b.py") for argument in arguments):
            {fault}
        return step(*arguments)
    return faulty

signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits "ignore".
run.FILES_PER_WORKER = 1
run.MOST_CHECKED_WHOLE = 0
worker.{step} = with_fault(worker.{step})
sys.exit(main(["--jobs={jobs}", "--output-format=concise"]))
"""
STEPS = ("read_version", "Worker._analysed")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "abcd":
        (tmp_path / f"{name}.py").write_text(BUG)
    yield
    later = run(sys.executable, "-m", "iterlint", "--output-format=concise")
    assert later.out.count("ITL102") == 4, "the fault has stayed in the cache"


def command(fault, step, jobs):
    return sys.executable, "-c", FAULTY.format(fault=fault, step=step, jobs=jobs)


@pytest.mark.parametrize("step", STEPS)
def test_a_dying_worker(tmp_path, step):
    done = run(*command("os.kill(os.getpid(), signal.SIGKILL)", step, 2))
    assert done == (2, "", f"iterlint: internal error: {tmp_path}/b.py: a worker process died\n")


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("step", STEPS)
def test_an_internal_error(tmp_path, step, jobs):
    done = run(*command("raise KeyError(1)", step, jobs))
    assert done == (2, "", f"iterlint: internal error: {tmp_path}/b.py: KeyError: 1\n")


@pytest.mark.parametrize("step", STEPS)
def test_running_out_of_memory(tmp_path, step):
    status, out, err = run(*command("raise MemoryError", step, 1))
    assert (status, out) == (2, "")
    assert err.startswith(f"iterlint: internal error: {tmp_path}/b.py: MemoryError")


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c(jobs):
    process = subprocess.Popen(
        command("print(flush=True); time.sleep(90)", "Worker._analysed", jobs),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    assert process.stdout.readline() == b"\n"
    os.killpg(process.pid, signal.SIGINT)
    # The pipes close only when every worker is gone.
    assert process.communicate(timeout=60) == (b"", b"")
    assert process.returncode == 130
