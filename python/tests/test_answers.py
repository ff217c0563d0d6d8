"""Routes, fields and grids against a plain search, on every form of array."""

import copy
import gc
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import reference
from numpy.testing import assert_allclose, assert_array_equal

import leastway

INPUTS = Path(__file__).parents[2] / "inputs"


class Wrapped:
    def __init__(self, array: np.ndarray) -> None:
        self.array = array

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return self.array


def masked(costs: np.ndarray) -> np.ndarray:
    return np.ma.array(np.where(costs, costs, 7), mask=costs == 0)


def in_record(costs: np.ndarray) -> np.ndarray:
    records = np.zeros(costs.shape, "u1, >f8")
    records["f1"] = costs
    return records["f1"]


# Each makes an array and its walls from costs in which 0 is a wall.
FORMS: dict[str, Callable[[np.ndarray], tuple[Any, Any]]] = {
    **{
        order + code: lambda a, t=order + code: (a.astype(t), 0)
        for order in "<>"
        for code in "bBhHiIqQefd"
    },
    "long doubles": lambda a: (a.astype(np.longdouble), 0),
    "objects": lambda a: (a.astype(object), 0),
    "by column": lambda a: (np.asfortranarray(a, "u1"), [0]),
    "steps": lambda a: (np.kron(a, np.ones((2, 3), "i2"))[::2, ::3], 0),
    "backwards": lambda a: (a[::-1, ::-1].astype("f4")[::-1, ::-1], 0.0),
    "read-only": lambda a: (np.frombuffer(a.tobytes(), a.dtype).reshape(a.shape), {0}),
    "unaligned": lambda a: (in_record(a), np.uint8(0)),
    "NaN": lambda a: (np.where(a, a, np.nan), None),
    "negative": lambda a: (np.where(a, a, -9999), None),
    "values": lambda a: (np.where(a, a, 1000.1).astype("f4"), np.array([3000, 1000.1])),
    "a mask": lambda a: (np.where(a, a, 7), np.asfortranarray(a == 0)),
    "a mask of lists": lambda a: (np.where(a, a, 7), (a == 0).tolist()),
    "masked": lambda a: (masked(a), None),
    "masked rows": lambda a: (list(masked(a)), None),
    "nothing masked": lambda a: (np.ma.array(np.where(a, a, -1)), np.ma.nomask),
    "lists": lambda a: (a.tolist(), 0),
    "__array__": lambda a: (Wrapped(masked(a)), None),
}


def check_route(route: Any, costs: np.ndarray, rules: dict, ends: list, expected: float) -> None:
    if expected == np.inf:
        assert route is None
        return
    assert type(route.cost) is float
    assert_allclose([route.cost, reference.replay(costs, rules, route.cells)], expected, 1e-12)
    assert_array_equal(route.cells[[0, -1]], ends)


@pytest.mark.parametrize(("seed", "form"), list(enumerate([*FORMS, "booleans"] * 2)))
def test_any_array(seed: int, form: str) -> None:
    costs, cells, rules = reference.case(seed, most=1 if form == "booleans" else 100)
    array, walls = (costs != 0, None) if form == "booleans" else FORMS[form](costs)
    each = np.array([reference.field(costs, rules, [cell]) for cell in cells])
    grid, ends = leastway.Grid(array, walls=walls, **rules), cells[:2]
    field = leastway.field(array, cells[:1], walls=walls, **rules)
    for route in (
        leastway.route(array, *ends, walls=walls, **rules),
        grid.route(*ends),
        field.route(ends[1]),
    ):
        check_route(route, costs, rules, ends, each[0][ends[1]])
    assert_allclose(field.costs, each[0], 1e-12)

    matrix = [[totals[cell] for cell in cells] for totals in each]
    assert_allclose(grid.matrix(cells), matrix, 1e-12)
    assert_allclose(grid.matrix(np.array(cells[1:], "u1"), iter(cells)), matrix[1:], 1e-12)
    back = grid.field(cells[1], reverse=True)
    check_route(back.route(cells[0]), costs, rules, ends, matrix[0][1])

    field = grid.field(cells)
    assert_allclose(field.costs, each.min(0), 1e-12)
    assert_allclose(np.choose(field.nearest.clip(0), each), field.costs, 1e-12)
    assert_array_equal(field.nearest == -1, np.isinf(field.costs))


def test_the_forms_of_starts() -> None:
    costs, marks = np.ones((3, 4)), np.zeros((3, 4), int)
    cells, costs[1, 1] = [(0, 0), (2, 3)], -1
    marks[0, 0], marks[2, 3], marks[1, 1] = 5, 9, 4
    expected = leastway.field(costs, cells).costs
    for starts in (set(cells), iter(cells), np.array(cells, "i1"), marks > 0, marks.tolist()):
        assert_array_equal(leastway.field(costs, starts).costs, expected)
    assert leastway.field(costs, marks).nearest[1].tolist() == [5, -1, 9, 9]
    assert leastway.field(costs, np.ma.masked_equal(marks, 9)).nearest[2, 3] == 5

    narrow, pair = np.ones((2, 2)), [(0, 1), (1, 1)]
    assert leastway.field(narrow, pair).costs.tolist() == [[1, 0], [1, 0]]
    assert leastway.field(narrow, np.array(pair, bool)).costs.tolist() == [[1, 0], [0, 0]]
    with pytest.raises(ValueError, match="could list cells or mark them"):
        leastway.field(narrow, np.array(pair))


def test_limits_zeros_and_the_least_questions() -> None:
    grid = leastway.Grid([[1, 0, 2, 3]], zero_cost=True)
    assert grid.field([(0, 0)], max_cost=2).costs.tolist() == [[0, 0, 2, np.inf]]
    assert grid.route((0, 0), (0, 3), max_cost=4.9) is None
    assert grid.matrix([(0, 0), (0, 3)], max_cost=4).tolist() == [[0, np.inf], [3, 0]]
    assert grid.matrix([]).shape == (0, 0)
    assert grid.matrix([(0, 0)], []).shape == (1, 0)
    assert leastway.route([[5]], (0, 0), (0, 0)).cells.tolist() == [[0, 0]]
    assert leastway.route(np.broadcast_to(2, (50, 50)), (0, 0), (49, 49)).cost == 196


@pytest.mark.parametrize("seed", range(8))
def test_a_grid_changes_alone(seed: int) -> None:
    costs, cells, rules = reference.case(seed, 8)
    array = costs.astype("u1")
    grid = leastway.Grid(array, walls=[0, 200], **rules)
    fields = [grid.field(cells[0]), leastway.field(array, cells[0], walls=0, **rules)]
    twins, before = [copy.copy(grid), pickle.loads(pickle.dumps(grid))], costs.copy()
    array[:], costs = 1, costs.astype(float)
    for cell, cost in zip(cells[2:], [7, 200, 1000, 0.1, 0, np.nan], strict=True):
        grid[cell] = cost
        costs[cell] = cost if cost in (7, 1000, 0.1) else 0
        assert grid[cell] == (costs[cell] or np.inf)
        assert_allclose(grid.field(cells[0]).costs, reference.field(costs, rules, cells[:1]), 1e-12)
    expected = reference.field(before, rules, cells[:1])
    for field in fields + [twin.field(cells[0]) for twin in twins]:
        assert_allclose(field.costs, expected, 1e-12)
        check_route(field.route(cells[1]), before, rules, cells[:2], expected[cells[1]])


def test_a_wall_is_set_in_the_arrays_own_terms() -> None:
    singles = leastway.Grid(np.ones((1, 2), "f4"), walls=0.1)
    booleans = pickle.loads(pickle.dumps(leastway.Grid([[True, True]])))
    for grid, wall in [(singles, np.float32(0.1)), (singles, np.ma.masked), (booleans, False)]:
        grid[0, 1] = True
        assert grid[0, 1] == 1
        grid[0, 1] = wall
        assert grid[0, 1] == np.inf


def test_results_are_not_copied_and_outlive_their_field() -> None:
    field = leastway.field(np.ones((600, 600)), [(0, 0)])
    costs, nearest, route = field.costs, field.nearest, field.route((5, 5))
    assert not any(array.flags.owndata for array in (costs, nearest, route.cells))
    with pytest.raises(ValueError, match="WRITEABLE"):
        costs.flags.writeable = True
    del field
    gc.collect()
    assert (costs[-1, -1], nearest[-1, -1]) == (1198, 0)
    assert_array_equal(pickle.loads(pickle.dumps(route)).cells, route.cells)


def test_the_puzzles() -> None:
    rows = [line.split("\t") for line in (INPUTS / "answers.tsv").read_text().splitlines()[1:]]
    assert len(rows) == 3
    for name, *expected, _ in rows:
        for text in ((INPUTS / name).read_text(), (INPUTS / name).read_bytes()):
            assert leastway.solve(text) == [int(answer) for answer in expected]
    burrow = "#############\n#{}#\n###{}#B#C#{}###\n  #A#B#C#D#\n  #########"
    assert leastway.solve(burrow.format("A..........", ".", "D")) == [3]
    assert leastway.solve(burrow.format("...D.A.....", ".", ".")) == [None]
    with pytest.warns(UserWarning, match="skipped line 1") as caught:
        assert leastway.solve("Day 15\n182\n731\n564\n") == [15, 100]
    assert caught[0].filename == __file__
