"""Exact, very fast least-cost routes on NumPy arrays.

>>> import leastway
>>> route = leastway.route([[1, 9, 1], [1, 1, 1]], (0, 0), (0, 2))
>>> route.cost, route.cells.tolist()
(4.0, [[0, 0], [1, 0], [1, 1], [1, 2], [0, 2]])

`route` finds one route, `field` finds the least cost of every cell, and a `Grid` is prepared once
for many questions. `leastway.skimage` stands in for part of `skimage.graph`, and `solve` answers
three Advent of Code puzzles.
"""

from . import skimage as skimage
from ._core import __version__ as __version__
from ._puzzles import solve
from ._raster import Field, Grid, Route, field, route

__all__ = ["Field", "Grid", "Route", "field", "route", "solve"]
