"""Places on a tournament's pages that the apps built on tournaments can fill. `{% slot %}` shows one."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, Literal

from django.utils.html import format_html_join

Slot = Literal["home", "run", "entrants", "scores", "table_card"]
Filler = Callable[[dict[str, Any]], str]
"""Takes the page's context, and returns rendered HTML."""

_fillers: dict[Slot, list[Filler]] = defaultdict(list)


def fills(slot: Slot) -> Callable[[Filler], Filler]:
    def register(filler: Filler) -> Filler:
        _fillers[slot].append(filler)
        return filler

    return register


def filled(slot: Slot, context: dict[str, Any]) -> str:
    return format_html_join("", "{}", ([filler(context)] for filler in _fillers[slot]))
