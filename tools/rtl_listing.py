"""Reads a list of RTL files, such as rtl/uenic.f."""

from pathlib import Path


def listed_files(listing: Path) -> dict[str, Path]:
    """The files by their names alone, in the order of the list, which holds nothing else.

    The project's lists are written for the top of the checkout, and a copy of rtl/ may have any
    name. So a path's leading folders are dropped until it leads to a file from the list's folder.
    """
    files = {}
    for word in listing.read_text().split():
        parts = Path(word).parts
        paths = [listing.parent.joinpath(*parts[first:]) for first in range(len(parts))]
        files[parts[-1]] = next((path for path in paths if path.is_file()), paths[0])
    return files
