"""Checks that each link leads somewhere, and that the README leads to each page."""

import re
from typing import Iterator

from manual.pages import Page

LINK = r"\]\(([^)\s]+)\)"


def anchors_of(page: Page) -> set[str]:
    """As GitHub makes them of the headings."""
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
            for _, heading in page.find(r"^#+ (.+)$")}


def link_faults(pages: list[Page]) -> Iterator[str]:
    by_path = {page.path.resolve(): page for page in pages}
    unlisted = set(pages[1:])
    for page in pages:
        for line, link in page.find(LINK):
            if "://" in link:
                continue
            file, _, anchor = link.partition("#")
            path = (page.path.parent / file if file else page.path).resolve()
            target = by_path.get(path)
            if not path.exists():
                yield f"{page.name}:{line}: the link {link} leads to no file"
            elif anchor and (target is None or anchor not in anchors_of(target)):
                yield f"{page.name}:{line}: the link {link} leads to no heading"
            if target is not None and page is pages[0]:
                unlisted.discard(target)
    for name in sorted(page.name for page in unlisted):
        yield f"{name}:1: {pages[0].name} has no link to this page"
