"""Times the installed package against its peers, in one process and on one thread.

Fields are timed on the .npy files given, or else on generated rasters. Each peer gets its array in
the type and order that suit it, off the clock. Contenders take turns, each time is the least of its
rounds, and every answer is checked first.
"""

import argparse
import math
import multiprocessing
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import dijkstra3d
import numpy as np
import pyastar2d
import skimage.graph
import tcod.path
from numpy.testing import assert_allclose
from scipy.ndimage import gaussian_filter

import leastway

Calls = dict[str, Callable[[], object]]


def race(calls: Calls, rounds: int, repeats: int = 1) -> dict[str, float]:
    """The least seconds that each call takes."""
    least = dict.fromkeys(calls, math.inf)
    for _ in range(rounds):
        for name, call in calls.items():
            began = time.perf_counter()
            for _ in range(repeats):
                call()
            least[name] = min(least[name], (time.perf_counter() - began) / repeats)
    return least


def generated() -> Iterator[tuple[str, np.ndarray]]:
    rng = np.random.default_rng(1)
    hills = gaussian_filter(rng.random((1000, 1000)), 12)
    hills = (hills - hills.min()) / np.ptp(hills)
    yield "noise", rng.integers(1, 10, hills.shape, np.uint8)
    yield "land cover", np.array([0, 1, 5, 2, 20, 60], np.uint8)[(hills * 5.99).astype(int)]
    yield "hills", (1 + 50 * hills).astype(np.float32)


def field_times(costs: np.ndarray, rounds: int) -> dict[str, float]:
    """A whole field under each peer's own rules, from the open cell nearest the centre."""
    is_open = np.isfinite(costs) & (costs > 0)
    cells = np.argwhere(is_open)
    start = tuple(cells[np.abs(cells - np.array(costs.shape) // 2).sum(1).argmin()].tolist())
    doubles = np.asfortranarray(np.where(is_open, costs, np.inf), np.float64)
    # dijkstra3d has no walls but infinite floats.
    native = np.asfortranarray(costs) if is_open.all() else doubles.astype(np.float32)
    rules = {"neighbours": 8, "walls": 0, "threads": 1}
    calls: Calls = {
        "dijkstra3d": lambda: dijkstra3d.distance_field(native, start),
        "as dijkstra3d": lambda: leastway.field(costs, [start], diagonal=1, **rules).costs,
        "scikit-image": lambda: skimage.graph.MCP_Geometric(doubles).find_costs([start])[0],
        "as scikit-image": lambda: leastway.field(costs, [start], mean=True, **rules).costs,
    }
    # dijkstra3d adds in float32.
    for peer, tolerance in (("dijkstra3d", 1e-4), ("scikit-image", 1e-9)):
        assert_allclose(calls[f"as {peer}"](), calls[peer](), tolerance)
    return race(calls, rounds)


def fields(files: list[Path], rounds: int) -> None:
    ratios: dict[str, list[float]] = {"dijkstra3d": [], "scikit-image": []}
    print("Whole fields, in ms: the peer, leastway under its rules, and the ratio")
    print(f"{'':18}{'dijkstra3d':>26}{'scikit-image':>26}")
    for name, costs in ((file.stem, np.load(file)) for file in files) if files else generated():
        times, line = field_times(costs, rounds), f"{name:18}"
        for peer, found in ratios.items():
            found.append(times[peer] / times[f"as {peer}"])
            line += f"{times[peer] * 1e3:10.1f}{times[f'as {peer}'] * 1e3:8.2f}{found[-1]:7.1f}x"
        print(line)
    means = "".join(f"{geometric_mean(found):25.1f}x" for found in ratios.values())
    print(f"{'geometric mean':18}{means}")


def small_times(costs: np.ndarray, neighbours: int) -> dict[str, float]:
    ends, is_full = ((0, 0), (31, 31)), neighbours == 8
    singles, by_column = costs.astype(np.float32), np.asfortranarray(costs)
    doubles, astar = by_column.astype(np.float64), tcod.path.AStar(costs, float(is_full))
    calls: Calls = {
        "leastway": lambda: leastway.route(costs, *ends, neighbours=neighbours, diagonal=1).cells,
        "dijkstra3d": lambda: dijkstra3d.dijkstra(by_column, *ends, connectivity=neighbours),
        "scikit-image": lambda: skimage.graph.route_through_array(doubles, *ends, is_full, False)[
            0
        ],
        "pyastar2d": lambda: pyastar2d.astar_path(singles, *ends, is_full),
        "tcod": lambda: tcod.path.path2d(
            costs, start_points=ends[:1], end_points=ends[1:], cardinal=1, diagonal=int(is_full)
        ),
        "tcod AStar": lambda: astar.get_path(*ends[0], *ends[1]),
    }
    totals = {
        name: sum(int(costs[y, x]) for y, x in call() if y or x) for name, call in calls.items()
    }
    # tcod's A* does not always find a best route.
    assert totals.pop("tcod AStar") >= totals["leastway"] and len(set(totals.values())) == 1, totals
    return race(calls, 20, 50)


def small_routes() -> None:
    print("A route across 32 x 32, in µs")
    noise = np.random.default_rng(1).integers(1, 10, (32, 32), np.uint8)
    for name, costs in (("noise", noise), ("level", np.ones_like(noise))):
        for neighbours in (4, 8):
            times = small_times(costs, neighbours).items()
            print(f"{name}, {neighbours}:", ", ".join(f"{who} {t * 1e6:.1f}" for who, t in times))


def short_times(costs: np.ndarray, **rules: Any) -> dict[str, float]:
    # The same ground lies round the route in both.
    small, large = (leastway.Grid(part, threads=1, **rules) for part in (costs[:100, :100], costs))
    ends = (50, 50), (50, 54)
    assert small.route(*ends).cost == large.route(*ends).cost
    return race({"small": lambda: small.route(*ends), "large": lambda: large.route(*ends)}, 20, 200)


def short_routes() -> None:
    print("A route of 5 cells on a Grid, in µs: on 100 x 100, on 4,000 x 4,000, and the ratio")
    noise = np.random.default_rng(1).uniform(1, 10, (4000, 4000))
    for name, times in {
        "bytes": short_times(noise.astype(np.uint8)),
        "floats": short_times(noise, neighbours=8, mean=True),
        "open floor": short_times(noise > 0, neighbours=8, corner_cutting=False),
    }.items():
        small, large = times.values()
        print(f"{name:18}{small * 1e6:8.1f}{large * 1e6:8.1f}{large / small:7.2f}x")


def peak_bytes() -> int:
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024


def field_bytes(dtype: str) -> float:
    """What a field adds to the peak of this process, for each cell."""
    costs = np.empty((4000, 4000), dtype)
    rng = np.random.default_rng(1)
    for row in costs:
        row[:] = rng.uniform(1, 10, len(row))
    before = peak_bytes()
    field = leastway.field(costs, [(2000, 2000)], neighbours=8, threads=1)
    assert field.route((0, 0)).cost == field.costs[0, 0]
    return (peak_bytes() - before) / costs.size


def memory() -> None:
    if sys.platform != "linux":
        return print("Memory is measured only on Linux")
    for dtype in ("uint8", "int64", "float32", "float64"):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            each = fresh.submit(field_bytes, dtype).result()
        print(f"A field on 4,000 x 4,000 of {dtype}: {each:.2f} bytes a cell, with its copy")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE.npy")
    parser.add_argument("--rounds", type=int, default=3, help="for each field (default: 3)")
    parser.add_argument("--only", choices=["fields", "small", "short", "memory"])
    given = parser.parse_args()
    parts = {
        "fields": lambda: fields(given.files, given.rounds),
        "small": small_routes,
        "short": short_routes,
        "memory": memory,
    }
    for name, part in parts.items():
        if given.only in (None, name):
            part()


if __name__ == "__main__":
    main()
