"""A strict reader for palette PNGs, which shares no code with the writer."""

import struct
import zlib
from pathlib import Path

Colour = tuple[int, ...]


def read_png(path: Path) -> list[list[Colour]]:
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
    assert layout == [8, 3, 0, 0, 0], "expected a byte a pixel, from a palette"
    palette = list(struct.iter_unpack("BBB", chunks[b"PLTE"]))
    rows = list(struct.iter_unpack(f"B{width}s", zlib.decompress(chunks[b"IDAT"])))
    assert len(rows) == height
    assert all(row_filter == 0 for row_filter, _ in rows)
    return [[palette[index] for index in row] for _, row in reversed(rows)]
