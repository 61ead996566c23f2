"""Finds the identifiers in a text."""

from collections.abc import Iterable

from memory.redactor.formats import find_formatted
from memory.redactor.names import find_names
from memory.redactor.spans import Span


def find_identifiers(text: str) -> list[Span]:
    return without_overlaps([*find_formatted(text), *find_names(text)])


def without_overlaps(spans: Iterable[Span]) -> list[Span]:
    """In reading order. Overlapping spans are joined, so that no part of either is left out."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
        elif span.end > kept[-1].end:
            kept[-1] = kept[-1]._replace(end=span.end)
    return kept
