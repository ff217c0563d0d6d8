"""The three Advent of Code puzzles."""

import warnings

from . import _arguments, _core


def solve(
    text: str | bytes, *, threads: int | None = None, max_memory: int | None = None
) -> list[int | None]:
    """Gives the answers to Chiton, Amphipod or Oxygen System, whichever `text` is the input of.

    There are two, but for a burrow that is no fresh start of the puzzle: that is solved as drawn.
    The answer for a burrow that cannot be sorted is None. A line that is skipped, such as a title,
    gives a warning.

    >>> solve("182\\n731\\n564")
    [15, 100]

    Args:
        text: The input itself, and not the name of its file.
        threads: The most threads to use. By default, all cores where that is faster.
        max_memory: The most bytes that a search may take. The default is 4 GiB.

    Raises:
        ValueError: If the text is none of the three, or is damaged.
        MemoryError: If the search would pass `max_memory`.
    """
    if isinstance(text, str):
        text = text.encode(errors="replace")
    elif not isinstance(text, (bytes, bytearray, memoryview)):
        raise TypeError(f"text must be the input, as str or bytes, and not {type(text).__name__}")
    most_bytes = None if max_memory is None else _arguments.count("max_memory", max_memory, 1 << 62)
    return _core.solve(bytes(text), _arguments.threads(threads), most_bytes, _warn)


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=3)
