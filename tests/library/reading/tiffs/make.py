"""Writes the TIFFs in this folder through GDAL. Run it here, in a Python that has rasterio."""

import os
from typing import Any

import numpy as np
import rasterio
import rasterio.shutil
from rasterio.transform import Affine

ROWS, COLUMNS = np.indices((18, 21))
COSTS = (ROWS * 7 + COLUMNS * 3) % 13 + 1
GAPS = ((ROWS + 2 * COLUMNS) % 11 == 5) | ((ROWS >= 16) & (COLUMNS < 16))
NORTH_UP = Affine(30, 0, 500_000, 0, -20, 4_100_000)
TILES = {"tiled": True, "blockxsize": 16, "blockysize": 16}


def make(name: str, dtype: str = "uint8", nodata: float | None = 99, **options: Any) -> None:
    """Writes COSTS with walls at GAPS, as the last band."""
    options = {"count": 1, "crs": "EPSG:32612", "transform": NORTH_UP, **options}
    cells = (COSTS - 0.5) * 4 if name == "scaled" else COSTS
    with rasterio.open(
        f"{name}.tif", "w", "GTiff", 21, 18, dtype=dtype, nodata=nodata, **options
    ) as out:
        band = 1 if name == "alpha" else out.count
        out.write(cells if nodata is None else np.where(GAPS, nodata, cells), band)
        if name == "alpha":
            out.write(~GAPS * 255, 2)
        elif nodata is None:
            out.write_mask(~GAPS)
        if name == "scaled":
            out.scales, out.offsets = [0.25], [0.5]
        if name == "palette":
            out.write_colormap(1, {index: (255 - index, 9, 0, 255) for index in range(16)})
        if name == "points":
            out.update_tags(AREA_OR_POINT="Point")


make("strips", blockysize=5)
make("lzw", "int16", -9999, compress="lzw", predictor=2, endianness="big", **TILES)
make("deflate", "float32", 1e20, compress="deflate", predictor=3, **TILES)
make("zstandard", "float64", np.nan, compress="zstd", predictor=3, bigtiff="yes", blockysize=7)
make("pack-bits", "uint16", compress="packbits", photometric="miniswhite")
make("palette", nodata=15, nbits=4, **TILES)
make("sparse", sparse_ok=True, **TILES)
make("scaled", nodata=0)
make("points")
make("alpha", nodata=None, count=2, alpha="yes", compress="lzw")
make("bands", count=3, compress="deflate", predictor=2)
make("planes", count=3, compress="deflate", interleave="band", **TILES)
make("rotated", transform=NORTH_UP * Affine.scale(1, 1.5) * Affine.rotation(30))
make("sheared", transform=NORTH_UP * Affine.shear(10))
make("south-up", transform=NORTH_UP * Affine.scale(1, -1))
make("feet", crs="EPSG:2263")
make("degrees", crs="EPSG:4326", transform=Affine(0.25, 0, -113, 0, -0.25, 62.25))
make("unplaced", crs=None, transform=None)
make("lzma", compress="lzma")
make("aux-xml", profile="baseline")
with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=False):
    make("outer-mask", nodata=None)
make("masked", nodata=None)
rasterio.shutil.copy("masked.tif", "cloud.tif", driver="COG", blocksize=16, compress="deflate")
os.remove("masked.tif")
