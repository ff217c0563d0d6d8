"""A plain Dijkstra's search, and seeded cases for it."""

import heapq
import math
from collections.abc import Iterable
from itertools import pairwise, product
from typing import Any

import numpy as np

Cell = tuple[int, int]
Rules = dict[str, Any]


def case(seed: int, cells: int = 3, most: int = 100) -> tuple[np.ndarray, list[Cell], Rules]:
    """Whole costs in which 0 is a wall, some open cells, and rules."""
    rng = np.random.default_rng(seed)
    costs = rng.integers(1, most + 1, rng.integers(3, 45, 2))
    costs[rng.random(costs.shape) < rng.choice([0.05, 0.35])] = 0
    chosen = [divmod(int(i), costs.shape[1]) for i in rng.choice(costs.size, cells, replace=False)]
    for cell in chosen:
        costs[cell] = most
    rules = {
        "neighbours": int(rng.choice([4, 8])),
        "mean": bool(rng.integers(2)),
        "corner_cutting": bool(rng.integers(2)),
    }
    rules |= [{}, {"cell_size": (2, 0.5)}, {"cell_size": 3, "diagonal": 1.5}][rng.integers(3)]
    return costs, chosen, rules


def step(costs: np.ndarray, rules: Rules, here: Cell, there: Cell) -> float:
    down, across = abs(there[0] - here[0]), abs(there[1] - here[1])
    is_inside = 0 <= there[0] < costs.shape[0] and 0 <= there[1] < costs.shape[1]
    if not (is_inside and max(down, across) == 1 and costs[there]):
        return math.inf
    height, width = np.broadcast_to(rules.get("cell_size", 1), 2)
    length = math.hypot(down * height, across * width)
    if down and across:
        is_clear = costs[here[0], there[1]] and costs[there[0], here[1]]
        if rules["neighbours"] == 4 or not (rules["corner_cutting"] or is_clear):
            return math.inf
        length = rules["diagonal"] * height if "diagonal" in rules else length
    return length * ((costs[here] + costs[there]) / 2 if rules["mean"] else costs[there])


def field(costs: np.ndarray, rules: Rules, starts: Iterable[Cell]) -> np.ndarray:
    totals, queue = np.full(costs.shape, np.inf), sorted((0.0, start) for start in starts)
    while queue:
        total, here = heapq.heappop(queue)
        if total < totals[here]:
            totals[here] = total
            for down, across in product((-1, 0, 1), repeat=2):
                there = (here[0] + down, here[1] + across)
                if (cost := step(costs, rules, here, there)) < math.inf:
                    heapq.heappush(queue, (total + cost, there))
    return totals


def replay(costs: np.ndarray, rules: Rules, cells: np.ndarray) -> float:
    return sum(step(costs, rules, *pair) for pair in pairwise(map(tuple, cells.tolist())))
