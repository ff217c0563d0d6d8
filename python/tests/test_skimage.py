"""`leastway.skimage` against scikit-image itself."""

from itertools import pairwise
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from skimage import graph

from leastway import skimage as ours

ONES = np.ones((3, 4))


def case(seed: int, has_ties: bool) -> tuple[np.random.Generator, np.ndarray, list]:
    """Costs with zeros and walls, or with walls and no ties. The first three cells can start."""
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 60, 2)
    costs = rng.integers(0, 5, shape) if has_ties else rng.random(shape) * 4 + 0.1
    if seed % 3 == 0:
        costs = np.where(rng.random(shape) < 0.1, np.inf, costs).astype("f4" if seed % 2 else "f8")
    cells = [tuple(rng.integers(-shape, shape)) for _ in range(6)]
    walls = rng.random(shape) < rng.choice([0, 0.1, 0.4])
    walls[tuple(np.array(cells[:3]).T)] = False
    return rng, np.where(walls, -1, costs), cells


def outcome(function: Any, *arguments: Any, **named: Any) -> Any:
    try:
        return function(*arguments, **named)
    except ValueError as error:
        return str(error)


@pytest.mark.parametrize("seed", range(120))
def test_a_route(seed: int) -> None:
    rng, costs, cells = case(seed, seed % 4 > 0)
    costs = costs > 1 if seed % 10 == 1 else costs
    is_full, is_geometric = rng.integers(2, size=2)
    for end in cells:
        arguments = (costs, cells[0], end, is_full, is_geometric)
        got, expected = (outcome(it.route_through_array, *arguments) for it in (ours, graph))
        if isinstance(expected, str):
            assert got == expected
            continue
        (path, cost), paid = got, costs.astype(float)
        assert [type(it) for it in (path, path[0], cost)] == [list, tuple, np.float64]
        assert (path[0], path[-1]) == (expected[0][0], expected[0][-1])
        lengths = np.hypot(*np.diff(path, axis=0).T)
        assert all(lengths <= (1.5 if is_full else 1)) and all(paid[cell] >= 0 for cell in path)
        means = [(paid[here] + paid[there]) / 2 for here, there in pairwise(path)]
        replayed = np.dot(lengths, means) if is_geometric else sum(paid[cell] for cell in path)
        assert_allclose([cost, replayed], expected[1], 1e-12)


@pytest.mark.parametrize("seed", range(120))
def test_costs_and_tracebacks_with_no_ties(seed: int) -> None:
    rng, costs, cells = case(seed, False)
    named = [
        {"fully_connected": False, "sampling": [0.7, 1.3]},
        {"sampling": (-30, 20)},
        {"offsets": [(0, 1), (1, 0), (0, -1), (-1, 0)]},
        {},
    ][rng.integers(4)]
    mine = ours.MCP_Geometric(costs, **named)
    starts, ends = cells[: rng.integers(1, 4)], cells[3 : rng.integers(4, 7)]
    for asked in (
        {},
        {"ends": ends},
        {"ends": ends * 2},
        {"ends": ends, "find_all_ends": False},
        {"max_step_cost": 3.5},
    ):
        # After a search that stopped early, scikit-image's next one misses cells.
        theirs = graph.MCP_Geometric(costs, **named)
        assert_array_equal(mine.offsets, theirs.offsets)
        (totals, steps), expected = (it.find_costs(starts, **asked) for it in (mine, theirs))
        assert (totals.dtype, steps.dtype) == (expected[0].dtype, expected[1].dtype)
        assert totals.flags.writeable and steps.flags.writeable
        # Starts tie with one another, and scikit-image may stop before it has taken them all.
        if totals.max(initial=0, where=totals < np.inf) == 0:
            continue
        assert_allclose(totals, expected[0], 1e-12)
        assert_array_equal(steps, np.where(totals < np.inf, expected[1], -2))
        for end in cells:
            assert outcome(mine.traceback, end) == outcome(theirs.traceback, end)


@pytest.mark.parametrize("seed", range(60))
def test_costs_and_tracebacks_on_free_ground(seed: int) -> None:
    _, costs, cells = case(seed, True)
    starts, ends = cells[:2], cells[2:]
    mine, theirs = (module.MCP_Geometric(costs) for module in (ours, graph))
    truth = theirs.find_costs(starts)[0].copy()
    assert_allclose(mine.find_costs(starts)[0], truth, 1e-12)
    for end in (end for end in ends if truth[end] < np.inf):
        path = mine.traceback(end)
        assert path[0] in [tuple(np.mod(start, costs.shape)) for start in starts]
        paid = [np.hypot(*np.subtract(a, b)) * (costs[a] + costs[b]) / 2 for a, b in pairwise(path)]
        assert_allclose(sum(paid), truth[end], 1e-12)
    totals = mine.find_costs(starts, ends, find_all_ends=False)[0]
    assert_allclose(min(totals[end] for end in ends), min(truth[end] for end in ends), 1e-12)


def test_only_one_of_the_ends_that_tie_is_reached() -> None:
    search = ours.MCP_Geometric([[0, 0, 0, 0]])
    totals, _ = search.find_costs([(0, 3)], [(0, 0), (0, 1)], False)
    assert (totals[0, 0], search.traceback((0, 1))) == (np.inf, [(0, 3), (0, 2), (0, 1)])


@pytest.mark.parametrize("costs", ["f2", "f4", "widened", "masked"])
def test_what_is_a_wall_only_to_leastway(costs: str) -> None:
    if costs == "masked":
        array = np.ma.masked_equal([[1, 2, 3]], 2)
    else:
        greatest = np.finfo("f4" if costs == "widened" else costs).max
        array = np.array([[1, greatest, 3, np.inf]], "f8" if costs == "widened" else costs)
    got, expected = (
        [
            module.route_through_array(array, (0, 0), (0, 2))[1],
            module.route_through_array(array, (0, 0), (0, 2), geometric=False)[1],
            *module.MCP_Geometric(array).find_costs([(0, 0)])[0].flat,
        ]
        for module in (ours, graph)
    )
    assert_allclose(got, expected, 1e-12)


@pytest.mark.parametrize("module", [ours, graph])
def test_the_same_errors(module: Any) -> None:
    search = module.MCP_Geometric
    for error, message, call in [
        (TypeError, "cannot cast", lambda: search(ONES * 1j)),
        (ValueError, "sampling", lambda: search(ONES, sampling=2)),
        (ValueError, "sampling", lambda: search(ONES, sampling=(1, 2, 3))),
        (ValueError, "no valid start points", lambda: search(ONES).find_costs([])),
        (ValueError, "start points must all", lambda: search(ONES).find_costs([(-4, 0)])),
        (ValueError, "end points must all", lambda: search(ONES).find_costs([(0, 0)], [(0, 4)])),
        (TypeError, "len", lambda: search(ONES).find_costs((0, 0))),
        (Exception, "must be run before", lambda: search(ONES).traceback((0, 0))),
        (ValueError, "within", lambda: module.route_through_array(ONES[:0], (0, 0), (0, 0))),
    ]:
        with pytest.raises(error, match=message):
            call()


def test_what_is_not_served() -> None:
    class Early(ours.MCP_Geometric):
        def goal_reached(self, index: int, cost: float) -> int:
            return 2

    search, starts = ours.MCP_Geometric, [(0, 0)]
    for name, call in {
        "two dimensions": lambda: search(np.ones((2, 2, 2))),
        "offsets": lambda: search(ONES, offsets=[(0, 1), (1, 0)]),
        "sampling": lambda: search(ONES, sampling=(0, 1)),
        "max_coverage": lambda: search(ONES).find_costs(starts, max_coverage=0.5),
        "max_cumulative_cost": lambda: search(ONES).find_costs(starts, max_cumulative_cost=2),
        "max_cost": lambda: search(ONES).find_costs(starts, max_cost=2),
        "goal_reached": lambda: Early(ONES).find_costs(starts),
        "negative cost": lambda: ours.route_through_array([[-1, 5]], (0, 0), (0, 1)),
    }.items():
        with pytest.raises(ours.UnsupportedError, match=name):
            call()
