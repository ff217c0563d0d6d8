"""Threads, signals and forks. What could hang or crash runs in a process of its own."""

import os
import signal
import subprocess
import sys
import textwrap
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import leastway

posix = pytest.mark.skipif(os.name != "posix", reason="it needs signals and fork")


def script(*parts: str) -> list[str]:
    imports = "import itertools, leastway, multiprocessing, numpy as np, sys, threading"
    return [sys.executable, "-c", "\n".join([imports, *map(textwrap.dedent, parts)])]


# Each is a setting and a call that would outlast the test. An endless `map` of a compiled method
# never returns to the interpreter, so only the method itself can see the signal.
NOISE = "costs = np.random.default_rng(0).random((3000, 3000)); grid = leastway.Grid(costs)"
LONG = {
    "matrix": (NOISE, "grid.matrix([(i, i) for i in range(3000)], threads=2)"),
    "a grid's route": (
        "grid = leastway.Grid(np.resize(np.arange(1, 1e6), (5000, 5000)) % 977 + 0.5)._core",
        "all(map(grid.route, *map(itertools.repeat, [((0, 0), (4999, 4999)), np.inf, 1])))",
    ),
    "a pass over an array": (
        "",
        "leastway.route(np.broadcast_to(1, (65000, 65000)), (0, 0), (1, 1))",
    ),
    "solve": (
        """
        rows = np.random.default_rng(0).permutation(list("ABCDEF" * 8)).reshape(8, 6)
        rooms = "".join(f"######{'#'.join(row)}######\\n" for row in rows)
        text = f"{'#' * 23}\\n#{'.' * 21}#\\n{rooms}{'#' * 23}"
        """,
        "leastway.solve(text, threads=2)",
    ),
}


@posix
@pytest.mark.parametrize("name", LONG)
def test_ctrl_c(name: str) -> None:
    setting, call = LONG[name]
    rest = f"""
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            print(flush=True)
            {call}
        except KeyboardInterrupt:
            print(leastway.route([[1, 2]], (0, 0), (0, 1)).cost)
        """
    with subprocess.Popen(script(setting, rest), stdout=subprocess.PIPE, text=True) as process:
        try:
            process.stdout.readline()
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=20)[0] == "2.0\n"
        finally:
            process.kill()
    assert process.returncode == 0


@posix
def test_a_fork_after_threads_and_during_a_search() -> None:
    program = """
        grid = leastway.Grid(np.ones((2100, 2100), "u1"), threads=2)
        def work(_=None):
            grid[5, 5] = 1
            ends = [(0, 0), (99, 99)]
            return grid.field(ends[0]).costs.max(), grid.matrix(ends).max(), grid.route(*ends).cost
        def busy():
            while not done:
                work()
        expected, done = work(), False
        thread = threading.Thread(target=busy)
        thread.start()
        try:
            for _ in range(3):
                with multiprocessing.get_context("fork").Pool(2) as pool:
                    assert pool.map(work, range(2)) == [expected] * 2
        finally:
            done = True
        """
    subprocess.run(script(program), check=True, timeout=120)


def test_an_array_that_another_thread_changes() -> None:
    program = """
        def scribble():
            rng = np.random.default_rng(1)
            while True:
                with np.errstate(all="ignore"):
                    costs[rng.integers(100) :: rng.integers(1, 4)] = rng.choice(values, 1)
        costs, values = np.ones((1, 1)), np.array([1, 1, 0, 0, 200, 0.3, 1e300, -1, np.nan])
        threading.Thread(target=scribble, daemon=True).start()
        sys.setswitchinterval(1e-4)
        answered = 0
        for turn in range(120):
            costs = np.ones((300, 300), ["u1", "f4", "f8", "i4"][turn % 4])
            rules = {"neighbours": [4, 8, 8][turn % 3], "zero_cost": True}
            try:
                leastway.route(costs, (0, 0), (299, 299), **rules)
                field = leastway.field(costs, (0, 0), **rules)
                field.route((299, 299)), field.nearest
                answered += 1
            except (ValueError, RuntimeError):
                pass
        assert answered
        """
    subprocess.run(script(program), check=True, timeout=120)


def test_a_search_lets_other_threads_run_and_keeps_its_array_in_place() -> None:
    costs, refusals = np.random.default_rng(0).random((1500, 1500)), []
    # With so long a turn, this thread runs only when the other gives up the GIL.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(60)
    try:
        thread = threading.Thread(target=leastway.route, args=(costs, (0, 0), (1499, 1499)))
        thread.start()
        try:
            costs.resize((1, 1), refcheck=False)
        except ValueError as error:
            refusals.append(error)
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert refusals


def test_threads_share_a_grid_that_changes() -> None:
    grid = leastway.Grid(np.ones((1, 3000), "u1"))

    def work(turn: int) -> float:
        grid[0, 1000] = [1, 2.5, 1000][turn % 3]
        return grid.route((0, 0), (0, 2999)).cost

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(300))) <= {2999, 3000.5, 3998}
