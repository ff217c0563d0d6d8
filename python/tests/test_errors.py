"""Each refusal has the right type, and names the argument."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest

import leastway

ONES = np.ones((3, 3))
ROUTE = {"costs": ONES, "start": (0, 0), "goal": (2, 2)}

REFUSED: dict[type[Exception], dict[str, list[Any]]] = {
    ValueError: {
        "costs": [
            *(1 - np.eye(3)[::-1], [[10**400]]),
            *(np.ones((3, 3, 3)), [1, 2], 5, np.ones((0, 3)), [[1, 2], [3]]),
        ],
        "walls": [np.zeros((2, 2), bool), [True], range(2, 300), 10**400],
        "neighbours": [6, "8", None, np.array([4, 8])],
        "diagonal": [0, np.nan],
        "cell_size": [0, (1, -1), (1, 2, 3), np.inf],
        "max_cost": [-1, np.nan],
        "threads": [0, -1],
    },
    TypeError: {
        "costs": [ONES * 1j, ONES.astype(str), ONES.astype("m8[s]"), None, "a.npy", [[1, None]]],
        "start": [(0.5, 0), (1.0, 1.0), 0, None, (0, 0, 0), "00", {0, 1}, [(0, 0)]],
        "walls": [ONES, "0", True, [0, None], 1j],
        "mean": ["no", None, 2],
        "corner_cutting": [[]],
        "zero_cost": ["yes"],
        "diagonal": ["1", 1j],
        "cell_size": ["12", (1, None)],
        "max_cost": ["5", ONES],
        "threads": [1.5],
    },
    IndexError: {"start": [(3, 0), (-1, 0)], "goal": [(0, 3), (10**30, 0)]},
}


@pytest.mark.parametrize(
    ("error", "name", "value"),
    [
        (e, name, v)
        for e, named in REFUSED.items()
        for name, values in named.items()
        for v in values
    ],
)
def test_a_bad_argument(error: type[Exception], name: str, value: Any) -> None:
    with pytest.raises(error, match=f"^{name}"):
        leastway.route(**ROUTE | {name: value})
    if name not in ("start", "goal", "max_cost"):
        with pytest.raises(error, match=f"^{name}"):
            leastway.Grid(**{"costs": ONES, name: value})


@pytest.mark.parametrize(
    ("error", "starts"),
    [
        *((ValueError, starts) for starts in ([], ONES * 0, ONES / 2, ONES[:2] > 0, [(1, 1)])),
        (ValueError, np.nonzero(np.diag([1, 0, 1]))),
        *((TypeError, starts) for starts in (None, 3, [(0.5, 0)], "ab", [0, 1, 2], ONES[:, :2])),
        *((IndexError, starts) for starts in ([(0, 0), (3, 0)], np.array([[0, -1]]), (0, 3))),
    ],
)
def test_bad_starts(error: type[Exception], starts: Any) -> None:
    with pytest.raises(error, match=r"^starts"):
        leastway.field([[1, 1, 1], [1, -1, 1], [1, 1, 1]], starts)


def test_cells_in_walls_and_outside() -> None:
    grid, wall, ground = leastway.Grid([[1, -1]]), (0, 1), (0, 0)
    assert grid.field(ground).route(wall) is None
    for error, message, call in [
        (ValueError, r"start: \(0, 1\) is a wall", lambda: grid.route(wall, ground)),
        (ValueError, r"goal: \(0, 1\) is a wall", lambda: grid.route(ground, wall)),
        (ValueError, r"cells: \(0, 1\) is a wall", lambda: grid.matrix([ground, wall])),
        (IndexError, r"goals\[1\]: \(1, 0\)", lambda: grid.matrix([ground], [ground, (1, 0)])),
        (IndexError, r"cell: \(1, 0\)", lambda: grid.field(ground).route((1, 0))),
        (IndexError, "outside", lambda: grid.__setitem__((0, 2), 1)),
        (TypeError, "two integers", lambda: grid.__setitem__((0, slice(2)), 1)),
        (TypeError, "a number", lambda: grid.__setitem__(ground, "1")),
        (ValueError, "walls=0 or zero_cost=True", lambda: grid.__setitem__(ground, 0)),
        (ValueError, "costs: .* overflow", lambda: leastway.field(ONES * 1e308, ground)),
        (ValueError, "only one", lambda: leastway.Grid(ONES, walls=0, zero_cost=True)),
    ]:
        with pytest.raises(error, match=message):
            call()
    assert grid[ground] == 1


def test_an_endless_array_is_refused_at_once() -> None:
    with pytest.raises(ValueError, match="broadcast"):
        leastway.route(np.broadcast_to(np.uint8(1), (10**6, 10**6)), (0, 0), (1, 1))


def test_what_is_no_puzzle() -> None:
    for text in ("hello", "", "1.5,2.5\n3.5,4.5", "123\n4x6\n789", "99,0,0", "\ud800"):
        with pytest.raises(ValueError, match=r"^text: "):
            leastway.solve(text)
    with pytest.raises(TypeError, match=r"^text must be the input"):
        leastway.solve(Path("day15.txt"))
    with pytest.raises(MemoryError, match="max_memory"):
        leastway.solve(("19" * 100 + "\n") * 200, max_memory=1000)
