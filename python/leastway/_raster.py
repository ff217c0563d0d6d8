"""Routes and fields on an array of costs."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _core

Cell = Sequence[SupportsIndex] | NDArray[np.integer[Any]]
Cells = Iterable[Cell] | NDArray[np.integer[Any]]
Walls = ArrayLike | Iterable[float] | None
CellSize = float | Sequence[float] | None


@dataclass(eq=False, slots=True)
class Route:
    """A best route.

    Attributes:
        cost: Its total cost.
        cells: A (row, column) for each of its cells, in the order of travel, with both ends.
    """

    cost: float
    cells: NDArray[np.int64]


class Field:
    """The least cost of every cell, as `field` gives it. No later change affects it."""

    def __init__(self, core: _core.Field) -> None:
        self._core = core
        self._costs = core.costs()
        self._shape = self._costs.shape
        self._nearest: NDArray[np.int32] | None = None

    @property
    def costs(self) -> NDArray[np.float64]:
        """Each cell's least cost, or infinity where it is not reached.

        It is read-only, since routes are found from it. Change a `.copy()`.
        """
        return self._costs

    @property
    def nearest(self) -> NDArray[np.int32]:
        """Which start is cheapest for each cell, or -1 where none reaches it.

        That is its place in the list of starts, or its number in the array that marked them. Of
        starts that tie, any one may be named. It is worked out when it is first asked for.
        """
        if self._nearest is None:
            self._nearest = self._core.nearest().view(np.int32)
        return self._nearest

    def route(self, cell: Cell) -> Route | None:
        """A best route from the nearest start to `cell`, or the other way in a reverse field.

        It is None if the cell is not reached.
        """
        found = self._core.route(_arguments.cell("cell", cell, self._shape))
        return None if found is None else Route(*found)

    def __repr__(self) -> str:
        return f"<leastway.Field of {self._shape[0]} x {self._shape[1]} cells>"

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a Field cannot be pickled or copied, but its costs, nearest and routes can"
        )


class Grid:
    """A copy of the costs, prepared once for many questions. The arguments are those of `route`.

    A short route then takes no longer on a larger grid. `grid[row, column]` reads or changes one
    cell's cost, and a wall reads as infinity. Threads may share a grid: each search sees it as it
    was when that search began.

    >>> grid = Grid([[1, 1, 1], [1, 1, 1]])
    >>> grid[0, 1] = 9
    >>> grid.route((0, 0), (0, 2)).cost
    4.0
    """

    def __init__(
        self,
        costs: ArrayLike,
        *,
        neighbours: int = 4,
        diagonal: float | None = None,
        mean: bool = False,
        corner_cutting: bool = True,
        cell_size: CellSize = 1.0,
        walls: Walls = None,
        zero_cost: bool = False,
        threads: int | None = None,
    ) -> None:
        given = _arguments.costs(costs, walls, zero_cost)
        array, self._walls, _, self._zero_cost = given
        self._shape: tuple[int, int] = (array.shape[0], array.shape[1])
        self._float = array.dtype.type if array.dtype.kind == "f" else float
        if array.dtype == bool:
            self._walls.append(0.0)
        self._steps = _arguments.steps(neighbours, diagonal, mean, corner_cutting, cell_size)
        self._threads = _arguments.threads(threads)
        self._core = _core.Grid(given, self._steps)

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and the columns."""
        return self._shape

    def route(
        self, start: Cell, goal: Cell, *, max_cost: float | None = None, threads: int | None = None
    ) -> Route | None:
        """A best route from `start` to `goal`, or None if there is none. See `leastway.route`."""
        shape = self._shape
        found = self._core.route(
            (_arguments.cell("start", start, shape), _arguments.cell("goal", goal, shape)),
            _arguments.limit(max_cost),
            _arguments.threads(threads) or self._threads,
        )
        return None if found is None else Route(*found)

    def field(
        self,
        starts: Cells | ArrayLike,
        *,
        reverse: bool = False,
        max_cost: float | None = None,
        threads: int | None = None,
    ) -> Field:
        """The least cost of every cell from the nearest of `starts`. See `leastway.field`."""
        found = self._core.field(
            *_arguments.starts(starts, self._shape),
            _arguments.flag("reverse", reverse),
            _arguments.limit(max_cost),
            _arguments.threads(threads) or self._threads,
        )
        return Field(found)

    def matrix(
        self,
        cells: Cells,
        goals: Cells | None = None,
        *,
        max_cost: float | None = None,
        threads: int | None = None,
    ) -> NDArray[np.float64]:
        """The least costs between many cells, which are found in parallel.

        `[i, j]` is the cost from `cells[i]` to `goals[j]`, or to `cells[j]` without `goals`.
        It is infinite where there is no route, or none within `max_cost`.
        """
        starts = _arguments.cells("cells", cells, self._shape)
        ends = starts if goals is None else _arguments.cells("goals", goals, self._shape)
        limit, most = _arguments.limit(max_cost), _arguments.threads(threads) or self._threads
        if not len(starts):
            return np.empty((0, len(ends)))
        return self._core.matrix(starts, ends, limit, most)

    def __getitem__(self, cell: Cell) -> float:
        return self._core.get(_arguments.cell("the index", cell, self._shape))

    def __setitem__(self, cell: Cell, cost: SupportsFloat) -> None:
        at = _arguments.cell("the index", cell, self._shape)
        value = math.inf if cost is np.ma.masked else _arguments.number("a cell's cost", cost)
        self._core.set(at, math.inf if self._is_wall(value) else value)

    def _is_wall(self, value: float) -> bool:
        """Whether `value` is one of `walls`, in the type of the caller's array."""
        if not self._walls or self._float is float:
            return value in self._walls
        with np.errstate(all="ignore"):
            return bool(self._float(value) in np.array(self._walls).astype(self._float))

    def __repr__(self) -> str:
        return f"<leastway.Grid of {self._shape[0]} x {self._shape[1]} cells>"

    def __getstate__(self) -> dict[str, Any]:
        costs = np.empty(self._shape)
        self._core.copy_to(costs)
        return self.__dict__ | {"_core": costs}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._core = _core.Grid((state["_core"], [], [], self._zero_cost), self._steps)


def route(
    costs: ArrayLike,
    start: Cell,
    goal: Cell,
    *,
    neighbours: int = 4,
    diagonal: float | None = None,
    mean: bool = False,
    corner_cutting: bool = True,
    cell_size: CellSize = 1.0,
    walls: Walls = None,
    zero_cost: bool = False,
    max_cost: float | None = None,
    threads: int | None = None,
) -> Route | None:
    """Finds a best route from `start` to `goal`, or None if there is none.

    A step costs its length times the cell that it enters, so the start is free. The array is read
    where it lies, and all of it is checked. For many routes on one array, make a `Grid`.

    Args:
        costs: Two dimensions of integers, floats or booleans. A negative number, an infinity, a
            NaN, a float type's greatest value, False and a masked cell are walls.
        start: The (row, column) where the route begins, counted from 0.
        goal: The (row, column) where it ends.
        neighbours: 4, or 8 to allow diagonal steps.
        diagonal: The length of a diagonal step across a square cell, in sides. The default is √2.
        mean: Whether a step pays for the mean of its two cells.
        corner_cutting: Whether a diagonal step may pass a wall.
        cell_size: A cell's (height, width), or one number for both.
        walls: More walls: a value, a list of values, or a boolean array that is True at each.
        zero_cost: Whether 0 is ground that costs nothing. Costs that hold a 0 need either this or
            `walls=0`.
        max_cost: The most that a route may cost. The search goes no further.
        threads: The most threads to use. By default, all cores where that is faster.

    Raises:
        IndexError: If the start or the goal is outside the array. No index counts from the end.
        ValueError: If either is a wall, a 0 is in doubt, or an argument makes no sense.
        TypeError: If an argument is of the wrong kind.
    """
    given = _arguments.costs(costs, walls, zero_cost)
    shape = given[0].shape
    found = _core.route(
        given,
        _arguments.steps(neighbours, diagonal, mean, corner_cutting, cell_size),
        (_arguments.cell("start", start, shape), _arguments.cell("goal", goal, shape)),
        _arguments.limit(max_cost),
        _arguments.threads(threads),
    )
    return None if found is None else Route(*found)


def field(
    costs: ArrayLike,
    starts: Cells | ArrayLike,
    *,
    neighbours: int = 4,
    diagonal: float | None = None,
    mean: bool = False,
    corner_cutting: bool = True,
    cell_size: CellSize = 1.0,
    walls: Walls = None,
    zero_cost: bool = False,
    reverse: bool = False,
    max_cost: float | None = None,
    threads: int | None = None,
) -> Field:
    """Finds the least cost of every cell from the nearest of `starts`.

    >>> field([[1, 9, 1], [1, 1, 1]], [(0, 0)]).costs.tolist()
    [[0.0, 9.0, 4.0], [1.0, 2.0, 3.0]]

    Args:
        starts: A list of (row, column), or one. Or an array of the shape of `costs`, in which each
            cell that is True or a whole number above 0 is a start, unless it is a wall.
        reverse: Whether to give the cost of going from each cell to the nearest start.
        max_cost: A cell that costs more counts as not reached, and the search goes no further.

    The other arguments and the errors are those of `route`.
    """
    grid = Grid(
        costs,
        neighbours=neighbours,
        diagonal=diagonal,
        mean=mean,
        corner_cutting=corner_cutting,
        cell_size=cell_size,
        walls=walls,
        zero_cost=zero_cost,
        threads=threads,
    )
    return grid.field(starts, reverse=reverse, max_cost=max_cost)
