"""Checks that each link leads somewhere, and that the contents list each page of docs/."""

import re
from typing import Iterator

from manual.pages import Page

CONTENTS = "docs/README.md"
LINK = r"\]\(([^)\s]+)\)"


def anchors_of(page: Page) -> set[str]:
    """As GitHub makes them of the headings."""
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
            for _, heading in page.find(r"^#+ (.+)$")}


def link_faults(pages: list[Page]) -> Iterator[str]:
    by_path = {page.path.resolve(): page for page in pages}
    unlisted = {page for page in pages if page.name.startswith("docs/") and page.name != CONTENTS}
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
            if target is not None and page.name == CONTENTS:
                unlisted.discard(target)
    for name in sorted(page.name for page in unlisted):
        yield f"{name}:1: {CONTENTS} has no link to this page"
