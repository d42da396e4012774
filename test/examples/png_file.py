"""A strict reader for the runtime's PNGs, which shares no code with the writer."""

import struct
import zlib
from pathlib import Path
from typing import NamedTuple

Colour = tuple[int, ...]
Pixels = list[list[Colour]]

BLACK = (0, 0, 0)


class Area(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def of(self, pixels: Pixels) -> Pixels:
        return [row[self.x:self.x + self.width] for row in pixels[self.y:self.y + self.height]]


def read_png(path: Path) -> Pixels:
    """The pixels as [y][x], with y upwards."""
    data = path.read_bytes()
    assert data[:8] == b"\x89PNG\r\n\x1a\n"
    chunks: dict[bytes, bytes] = {}
    start = 8
    while start < len(data):
        length, kind = struct.unpack_from(">I4s", data, start)
        end = start + 8 + length
        assert struct.unpack_from(">I", data, end)[0] == zlib.crc32(data[start + 4:end])
        chunks[kind] = chunks.get(kind, b"") + data[start + 8:end]
        start = end + 4
    assert list(chunks)[-1] == b"IEND"

    width, height, *layout = struct.unpack(">IIBBBBB", chunks[b"IHDR"])
    assert layout == [8, 2, 0, 0, 0], "expected a byte each for red, green and blue"
    rows = list(struct.iter_unpack(f"B{3 * width}s", zlib.decompress(chunks[b"IDAT"])))
    assert len(rows) == height
    assert all(row_filter == 0 for row_filter, _ in rows)
    return [list(struct.iter_unpack("BBB", row)) for _, row in reversed(rows)]


def framed_areas(pixels: Pixels) -> tuple[Area, Area]:
    """The plot and the colour bar: the rectangles within a black frame whose lower left pixel is not grey."""
    areas = []
    for y, row in enumerate(pixels):
        for x in range(1, len(row)):
            if row[x - 1] != BLACK or pixels[y - 1][x] != BLACK or len({*row[x]}) == 1:
                continue
            column = [each[x] for each in pixels]
            if BLACK not in row[x:] or BLACK not in column[y:]:
                continue
            right, top = row.index(BLACK, x), column.index(BLACK, y)
            if all(pixels[j][i] == BLACK for j in (y - 1, top) for i in range(x - 1, right + 1)):
                areas.append(Area(x, y, right - x, top - y))
    assert len(areas) >= 2, "expected a frame around the plot, and one around the colour bar"
    return min(areas), max(areas)


def read_plot(path: Path) -> Pixels:
    """The plotted area alone."""
    pixels = read_png(path)
    return framed_areas(pixels)[0].of(pixels)
