"""Stands in for `route_through_array` and `MCP_Geometric` of `skimage.graph`, in two dimensions.

The rules are scikit-image's: 0 and False cost nothing, a negative or infinite cost is a wall, a
masked array's mask is not read, and a negative index counts from the end. Where routes tie, another
of them may be given. What is not served raises `UnsupportedError`.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _core

__all__ = ["MCP_Geometric", "UnsupportedError", "route_through_array"]

_Cell = tuple[int, int]
_Point = Sequence[Any] | NDArray[Any]

_AROUND = (-1, 0, 1)
_EIGHT = [(down, across) for down in _AROUND for across in _AROUND if down or across]
_FOUR = [offset for offset in _EIGHT if 0 in offset]
# What a traceback array holds in place of an offset's index.
_START, _UNREACHED = -1, -2
_NO_PATH = "no minimum-cost path was found to the specified end point"


class UnsupportedError(NotImplementedError, ValueError):
    """scikit-image accepts this, and leastway does not serve it."""


def route_through_array(
    array: ArrayLike,
    start: _Point,
    end: _Point,
    fully_connected: bool = True,
    geometric: bool = True,
) -> tuple[list[_Cell], np.float64]:
    """Finds a least-cost path, and gives the list of its cells and its cost.

    >>> path, cost = route_through_array([[1, 3], [10, 12]], (0, 0), (1, 1), geometric=False)
    >>> path, float(cost)
    ([(0, 0), (1, 1)], 13.0)

    Args:
        array: The cost of each cell.
        start: The (row, column) where the path begins.
        end: The (row, column) where it ends.
        fully_connected: Whether there are diagonal steps.
        geometric: Whether a step costs its length times the mean of its two cells. If not, a path
            costs the sum of its cells, with the first.

    Raises:
        ValueError: If either point is outside the array, or there is no path.
    """
    costs, scale = _costs("array", array)
    (start,), (end,) = _points("start", [start], costs), _points("end", [end], costs)
    can_leave = _can_leave(costs, start)
    if start == end and geometric:
        return [end], np.float64(0)
    if not (can_leave and _is_open(costs, end)):
        raise ValueError(_NO_PATH)
    diagonal = _arguments.SQRT_2 if geometric else 1.0
    steps = (bool(fully_connected), diagonal, bool(geometric), True, scale, scale)
    found = _core.route((costs, [], [], True), steps, (start, end), math.inf, 0)
    if found is None:
        raise ValueError(_NO_PATH)
    total = found[0] if geometric else found[0] + costs.item(start) * scale
    rows, columns = found[1].T.tolist()
    return list(zip(rows, columns, strict=True)), np.float64(total)


class MCP_Geometric:
    """Finds least-cost paths, where a step costs its length times the mean of its two cells.

    Args:
        costs: The cost of each cell. It is copied.
        offsets: The steps that are allowed: the 4 neighbours or the 8, in any order.
        fully_connected: Whether there are diagonal steps, if no `offsets` are given.
        sampling: A cell's height and width.

    Attributes:
        offsets: The steps that the traceback array of `find_costs` refers to.
    """

    def __init__(
        self,
        costs: ArrayLike,
        offsets: Iterable[_Point] | None = None,
        fully_connected: bool = True,
        sampling: Sequence[float] | None = None,
    ) -> None:
        array, self._scale = _costs("costs", costs)
        self._costs = array.copy()
        if offsets is None:
            offsets = _EIGHT if fully_connected else _FOUR
        self._offsets = [tuple(offset) for offset in offsets]
        if set(self._offsets) - {(0, 0)} not in (set(_FOUR), set(_EIGHT)):
            raise UnsupportedError("offsets must be the 4 neighbours of a cell, or the 8")
        self.offsets: NDArray[np.int8] = np.array(self._offsets, np.int8)
        sides = [side * self._scale for side in _sampling(sampling)]
        self._steps = ((1, 1) in self._offsets, _arguments.SQRT_2, True, True, sides[0], sides[1])
        self._found: tuple[NDArray[np.float64], NDArray[np.int16]] | None = None

    def find_costs(
        self,
        starts: Iterable[_Point],
        ends: Iterable[_Point] | None = None,
        find_all_ends: bool = True,
        max_coverage: float = 1.0,
        max_cumulative_cost: None = None,
        max_cost: None = None,
        *,
        max_step_cost: float | None = None,
    ) -> tuple[NDArray[np.float64], NDArray[np.int16]]:
        """Finds the least cost of each cell from the nearest of `starts`.

        Args:
            starts: A (row, column) for each start.
            ends: If given, cells that cost more than the dearest of these are not reached.
            find_all_ends: If False, the search stops at the cheapest of `ends`.
            max_coverage: Only the whole array is served.
            max_cumulative_cost: Not served. scikit-image accepts it, and ignores it.
            max_cost: The same.
            max_step_cost: A cell that costs more than this cannot be entered.

        Returns:
            Each cell's cost, or infinity where it is not reached. Then for each cell the index in
            `offsets` of the step that enters it, or -1 at a start and -2 where it is not reached.
        """
        if max_cumulative_cost is not None or max_cost is not None:
            name = "max_cost" if max_cumulative_cost is None else "max_cumulative_cost"
            raise UnsupportedError(
                f"{name} is not served, since scikit-image ignores it: leave it out for the same "
                "result, or use leastway.field(..., max_cost=...) for a real limit"
            )
        if not _arguments.number("max_coverage", max_coverage) >= 1:
            raise UnsupportedError("max_coverage is not served: the whole array is searched")
        if hasattr(self, "goal_reached"):
            raise UnsupportedError("goal_reached is not served: cells are not visited one by one")
        costs = self._costs
        firsts = _points("start", starts, costs)
        if not firsts:
            raise ValueError("no valid start points to start front propagation")
        goals = None if ends is None else _points("end", ends, costs)
        sources = np.array([cell for cell in firsts if _can_leave(costs, cell)], np.int64)

        if len(sources):
            masks = []
            if max_step_cost is not None:
                most = _arguments.number("max_step_cost", max_step_cost) / self._scale
                masks.append(np.greater(costs, most, signature="dd->?"))
                masks[0][tuple(sources.T)] = False
            grid = _core.Grid((costs, [], masks, True), self._steps)
            limit = math.inf if goals is None else _limit(grid, sources, goals, find_all_ends)
            # The search names the step back, which is the opposite of the one that enters.
            index = {offset: i for i, offset in enumerate(self._offsets)} | {(0, 0): _UNREACHED}
            codes = [[index.get((-y, -x), _UNREACHED) for x in _AROUND] for y in _AROUND]
            totals, steps = grid.costs_and_steps(sources, limit, codes)
        else:
            totals, steps = np.full(costs.shape, np.inf), np.full(costs.shape, _UNREACHED, np.int16)
        at_starts = tuple(np.array(firsts).T)
        totals[at_starts], steps[at_starts] = 0, _START
        self._found = totals, steps
        if goals and not find_all_ends:
            self._keep_one(totals, set(goals))
        return totals, steps

    def traceback(self, end: _Point) -> list[_Cell]:
        """The cells of a least-cost path from the nearest start of the last `find_costs` to `end`.

        Raises:
            ValueError: If `end` is outside the array, or was not reached.
        """
        if self._found is None:
            raise RuntimeError("find_costs() must be run before traceback()")
        totals, steps = self._found
        cell = _point(end, self._costs.shape)
        if cell is None:
            raise ValueError("the specified end point must be within the costs array")
        if totals[cell] == math.inf or steps[cell] == _UNREACHED:
            raise ValueError(_NO_PATH)
        path, offsets = [cell], self.offsets.tolist()
        # The caller has the array too, and may have made it lead in a circle.
        for _ in range(steps.size):
            if (step := steps.item(cell)) == _START:
                return path[::-1]
            cell = (cell[0] - offsets[step][0], cell[1] - offsets[step][1])
            path.append(cell)
        raise ValueError("the traceback array was changed, and leads to no start")

    def _keep_one(self, totals: NDArray[np.float64], ends: set[_Cell]) -> None:
        """Of ends that tie, leaves only one reached, whose path crosses no other."""
        reached = sorted(end for end in ends if totals[end] < math.inf)
        if len(reached) > 1:
            kept = next(cell for cell in self.traceback(reached[0]) if cell in ends)
            for end in reached:
                if end != kept:
                    totals[end] = math.inf


def _costs(name: str, value: ArrayLike) -> tuple[NDArray[Any], float]:
    """An array that leastway reads as scikit-image reads `value`, and the factor between them."""
    array = np.asarray(value)
    if not np.can_cast(array.dtype, np.float64):
        raise TypeError(f"cannot cast {name} from {array.dtype} to float64")
    if array.ndim != 2:
        raise UnsupportedError(f"{name} must have two dimensions, and its shape is {array.shape}")
    if array.dtype == bool:
        return array.astype(np.uint8), 1.0
    # The greatest float16 and float32 are walls to leastway, and costs to scikit-image.
    if array.dtype.kind == "f" and array.itemsize == 2:
        return array.astype(np.float32), 1.0
    is_large = array.dtype.kind == "f" and not array.max(initial=0) < 3.4e38
    if is_large and ((array >= 3.4e38) & np.less(array, 3.5e38, signature="dd->?")).any():
        return array.astype(np.float64) / 2, 2.0
    return array, 1.0


def _sampling(sampling: Any) -> list[float]:
    if sampling is None:
        return [1.0, 1.0]
    if not isinstance(sampling, (list, tuple)):
        raise ValueError(f"sampling must be a list or a tuple, and not {type(sampling).__name__}")
    if len(sampling) != 2:
        raise ValueError("sampling needs one element for each dimension")
    sides = [abs(_arguments.number("sampling", side)) for side in sampling]
    if not all(1e-49 < side < 1e49 for side in sides):
        raise UnsupportedError(f"sampling must be finite and not 0, and it is {sampling}")
    return sides


def _point(point: _Point, shape: tuple[int, ...]) -> _Cell | None:
    """The cell of a point, or None outside. As in scikit-image, a fraction is dropped."""
    if len(point) != 2:
        return None
    row, column = int(point[0]), int(point[1])
    if -shape[0] <= row < shape[0] and -shape[1] <= column < shape[1]:
        return row % shape[0], column % shape[1]
    return None


def _points(what: str, points: Iterable[_Point], costs: NDArray[Any]) -> list[_Cell]:
    try:
        cells = [_point(point, costs.shape) for point in points]
    except TypeError as error:
        raise TypeError(f"each {what} point must be a (row, column): {error}") from None
    if None in cells:
        raise ValueError(f"{what} points must all be within the costs array")
    return [cell for cell in cells if cell is not None]


def _is_open(costs: NDArray[Any], cell: _Cell) -> bool:
    return bool(0 <= costs.item(cell) < 1.7976931348623157e308)


def _can_leave(costs: NDArray[Any], start: _Cell) -> bool:
    if costs.item(start) < 0:
        raise UnsupportedError(
            f"the start {start} has a negative cost, and so is a wall; scikit-image would add that "
            "cost to every path"
        )
    return _is_open(costs, start)


def _limit(
    grid: _core.Grid, starts: NDArray[np.int64], ends: list[_Cell], finds_all: bool
) -> float:
    """The cost at which scikit-image's search would stop."""
    if not ends:
        return 0.0
    goals = [end for end in dict.fromkeys(ends) if grid.get(end) < math.inf]
    # It counts each end once, and so never finds them all if one is given twice.
    if not goals or (finds_all and len(goals) < len(ends)):
        return math.inf
    totals = grid.totals(starts, np.array(goals, np.int64), not finds_all)
    costs = [math.inf if total is None else total for total in totals]
    # A cell that ties with the last end may be rounded either way.
    return (max(costs) if finds_all else min(costs)) * (1 + 1e-12)
