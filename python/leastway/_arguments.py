"""Checks the caller's arguments, and puts them in the forms that `_core` takes."""

import math
import operator
import reprlib
from collections.abc import Iterable, Iterator, Set, ValuesView
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Costs = tuple[NDArray[Any], list[float], list[NDArray[np.bool_]], bool]
Steps = tuple[bool, float, bool, bool, float, float]

SQRT_2 = math.sqrt(2)
# NumPy would take each of these for one object.
_COLLECTIONS = (Iterator, Set, ValuesView)
# `float` would accept each of these.
_NO_NUMBERS = (str, bytes, np.complexfloating)


def flag(name: str, value: Any) -> bool:
    if value is True or value is False:
        return value
    if isinstance(value, (int, np.bool_, np.integer)) and value in (0, 1):
        return bool(value)
    raise TypeError(f"{name} must be True or False, and not {reprlib.repr(value)}")


def number(name: str, value: Any) -> float:
    try:
        is_plain = type(value) is float or type(value) is int
        if not is_plain and (isinstance(value, _NO_NUMBERS) or getattr(value, "ndim", None)):
            raise TypeError
        return float(value)
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a number, and not {reprlib.repr(value)}") from None
    except OverflowError:
        raise ValueError(f"{name} is too large for a float") from None


def limit(max_cost: Any) -> float:
    return math.inf if max_cost is None else number("max_cost", max_cost)


def count(name: str, value: Any, most: int) -> int:
    """A whole number from 1, cut down to `most`."""
    try:
        whole = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, and not {reprlib.repr(value)}") from None
    if whole < 1:
        raise ValueError(f"{name} must be 1 or more, and not {whole}")
    return whole if whole < most else most


def threads(value: Any) -> int:
    return 0 if value is None else count("threads", value, 1 << 16)


def steps(neighbours: Any, diagonal: Any, mean: Any, corner_cutting: Any, cell_size: Any) -> Steps:
    if getattr(neighbours, "ndim", None) or neighbours not in (4, 8):
        raise ValueError(f"neighbours must be 4 or 8, and not {reprlib.repr(neighbours)}")
    if type(cell_size) is float:
        height = width = cell_size
    elif isinstance(cell_size, (tuple, list)) or getattr(cell_size, "ndim", None):
        if len(cell_size) != 2:
            raise ValueError("cell_size must be one number, or a height and a width")
        height, width = number("cell_size", cell_size[0]), number("cell_size", cell_size[1])
    else:
        height = width = 1.0 if cell_size is None else number("cell_size", cell_size)
    return (
        bool(neighbours == 8),
        SQRT_2 if diagonal is None else number("diagonal", diagonal),
        flag("mean", mean),
        flag("corner_cutting", corner_cutting),
        height,
        width,
    )


def numbers(name: str, value: Any) -> NDArray[Any]:
    """An array of a type that `_core` reads, which may be masked. It is seldom a copy."""
    array = value if type(value) is np.ndarray else _converted(name, value)
    kind = array.dtype.kind
    if kind in "biuf" and array.itemsize <= 8:
        return array
    if kind == "f" or (kind == "O" and all(isinstance(cell, Real) for cell in array.flat)):
        try:
            with np.errstate(over="raise"):
                return array.astype(np.float64)
        except (FloatingPointError, OverflowError):
            raise ValueError(f"{name} holds a number that is too large for a float64") from None
    found = array.dtype if array.ndim else type(value).__name__
    raise TypeError(f"{name} must hold integers, floats or booleans, and not {found}")


def _converted(name: str, value: Any) -> NDArray[Any]:
    if isinstance(value, _COLLECTIONS):
        value = list(value)
    try:
        # `asanyarray` would drop the masks of a list's rows.
        if isinstance(value, (list, tuple)) and any(hasattr(row, "mask") for row in value):
            value = np.ma.asarray(value)
        array: NDArray[Any] = np.asanyarray(value)
    except ValueError as error:
        raise ValueError(f"{name} is not a rectangular array: {error}") from None
    return array


def costs(value: Any, walls: Any, zero_cost: Any) -> Costs:
    array = numbers("costs", value)
    if array.ndim != 2:
        raise ValueError(f"costs must have two dimensions, and its shape is {array.shape}")
    if not array.size:
        raise ValueError(f"costs has no cells: its shape is {array.shape}")
    values: list[float] = []
    masks: list[NDArray[np.bool_]] = []
    if type(array) is not np.ndarray:
        if np.ndim(mask := np.ma.getmask(array)):
            masks.append(np.asarray(mask))
        array = np.asarray(array)

    if type(walls) is int or type(walls) is float:
        values.append(number("walls", walls))
    # A masked array with nothing masked gives False as its mask.
    elif walls is not None and walls is not False and walls is not np.False_:
        given = numbers("walls", walls)
        if given.dtype != bool and given.ndim <= 1:
            values = np.ma.compressed(given).astype(np.float64).tolist()
        elif given.dtype != bool or not given.ndim:
            raise TypeError(
                "walls must be a value, a list of values or an array of booleans, such as "
                "`blocked != 0`"
            )
        elif given.shape != array.shape:
            raise ValueError(f"walls has the shape {given.shape}, and costs has {array.shape}")
        else:
            masks.append(np.ma.filled(given, True) if type(given) is not np.ndarray else given)

    is_free = flag("zero_cost", zero_cost)
    if is_free and 0 in values:
        raise ValueError("walls makes 0 a wall, and zero_cost makes it ground: give only one")
    return array, values, masks, is_free


def cell(name: str, value: Any, shape: tuple[int, ...]) -> tuple[int, int]:
    try:
        if type(value) is not tuple and isinstance(value, (Set, bytes, dict)):
            raise TypeError
        row, column = value
        row, column = operator.index(row), operator.index(column)
    except (TypeError, ValueError):
        raise TypeError(
            f"{name} must be two integers, (row, column), and not {reprlib.repr(value)}"
        ) from None
    if 0 <= row < shape[0] and 0 <= column < shape[1]:
        return row, column
    raise IndexError(
        f"{name}: ({row}, {column}) is outside costs, "
        f"which runs from (0, 0) to ({shape[0] - 1}, {shape[1] - 1})"
    )


def cells(name: str, value: Any, shape: tuple[int, ...]) -> NDArray[np.int64]:
    """A new array with a row for each cell."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "iu" and value.shape[1:] == (2,):
        listed = np.array(value, np.int64)
        if not np.ma.is_masked(value) and ((listed >= 0) & (listed < shape)).all():
            return listed
    if type(value) is tuple and len(value) == 2 and all(type(it) is np.ndarray for it in value):
        raise ValueError(
            f"{name} could be two cells, or their rows and their columns as np.nonzero gives them: "
            "give a list of cells, as np.argwhere does"
        )
    if hasattr(value, "__array__"):
        value = np.asanyarray(value).tolist()
    if not isinstance(value, Iterable):
        raise TypeError(f"{name} must be a list of cells, and not {reprlib.repr(value)}")
    found = [cell(f"{name}[{index}]", each, shape) for index, each in enumerate(value)]
    return np.array(found, np.int64).reshape(-1, 2)


def starts(value: Any, shape: tuple[int, ...]) -> tuple[NDArray[Any], bool]:
    """The cells, or an array that marks them, and whether it is the latter."""
    if isinstance(value, _COLLECTIONS):
        value = list(value)
    array = numbers("starts", value)
    if array.shape == (2,) and array.dtype != bool:
        return np.array([cell("starts", value, shape)], np.int64), False
    could_list = array.dtype != bool and (array.ndim != 2 or array.shape[1] == 2)
    if could_list and (array.shape != shape or isinstance(value, (list, tuple))):
        return cells("starts", value, shape), False
    if array.shape != shape:
        raise ValueError(
            f"starts has the shape {array.shape}: give a list of (row, column), "
            f"or an array of the shape of costs, {shape}"
        )
    if could_list and array.dtype.kind != "f":
        raise ValueError(
            f"starts could list cells or mark them, since costs has the shape {shape} too: "
            "give a list of cells, or marks as booleans or floats"
        )
    return np.asarray(np.ma.filled(array, 0)), True
