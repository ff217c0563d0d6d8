"""Runs the examples of the manual and of the docstrings."""

import doctest
import re
import shutil
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest
import rasterio

import leastway

ROOT = Path(__file__).parents[2]


# The libraries that the manual calls may warn of one another.
@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::PendingDeprecationWarning")
def test_the_manual(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    shutil.copytree(ROOT / "inputs", tmp_path / "inputs")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    friction = np.full((40, 30), 2, "u1")
    friction[5, 5] = 255
    place = {"crs": "EPSG:32612", "transform": rasterio.Affine(30, 0, 500_000, 0, -20, 4_100_000)}
    with rasterio.open(
        "friction.tif", "w", "GTiff", 30, 40, 1, dtype="uint8", nodata=255, **place
    ) as out:
        out.write(friction, 1)

    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    exec("".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), {})

    assert Path("route.png").read_bytes().startswith(b"\x89PNG")
    with rasterio.open("effort.tif") as written:
        effort = written.read(1, masked=True)
        assert (written.crs, written.transform) == (place["crs"], place["transform"])
    assert effort[30:32, 10].tolist() == [0, 40] and effort[30, 11] == 60
    assert np.argwhere(effort.mask).tolist() == [[5, 5]]


@pytest.mark.parametrize(
    "module", [leastway, leastway._puzzles, leastway._raster, leastway.skimage]
)
def test_the_docstrings(module: ModuleType) -> None:
    failed, tried = doctest.testmod(module)
    assert tried and not failed
