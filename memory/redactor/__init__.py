"""Finds the identifiers in a text."""

from collections.abc import Iterable

from memory.redactor.formats import find_formatted
from memory.redactor.spans import Span
from memory.redactor.tagger import find_tagged


def find_identifiers(text: str) -> list[Span]:
    formatted = without_overlaps(find_formatted(text))
    # A format is surer than the tagger, which would take the words of an email for names.
    blanked = list(text)
    for start, end, _ in formatted:
        blanked[start:end] = "#".ljust(end - start)
    return without_overlaps([*formatted, *find_tagged("".join(blanked))])


def without_overlaps(spans: Iterable[Span]) -> list[Span]:
    """In reading order. Overlapping spans are joined, so that no part of either is left out."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
        elif span.end > kept[-1].end:
            kept[-1] = kept[-1]._replace(end=span.end)
    return kept
