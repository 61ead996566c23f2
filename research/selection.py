"""Which turns a cohort holds."""

from typing import NamedTuple

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from chat.models import Turn
from consent.models import ConsentEvent, Purpose
from consent.notice import notice_version
from research.models import Cohort

FEWEST = 5


class Size(NamedTuple):
    """Both are None for a cohort that is too small, since the count could point at someone."""

    people: int | None
    messages: int | None


def turns_in(cohort: Cohort) -> QuerySet[Turn]:
    """A theme or a route brings in the rest of its conversation. Other filters take each turn."""
    each_turn = {
        "message__created_at__date__gte": cohort.from_day,
        "message__created_at__date__lte": cohort.to_day,
        "message__language__in": cohort.languages,
        "message__demographics__age_group__in": cohort.age_groups,
        "message__demographics__gender__in": cohort.genders,
        "message__demographics__roles__overlap": cohort.roles,
    }
    turns = kept = _consented().filter(**{test: to for test, to in each_turn.items() if to})
    beside = kept.filter(message__conversation=OuterRef("message__conversation"))
    if cohort.themes:
        turns = turns.filter(Exists(beside.filter(message__check_in__theme__in=cohort.themes)))
    if cohort.routes:
        turns = turns.filter(Exists(beside.filter(runs__route__in=cohort.routes)))
    return turns


def size_of(cohort: Cohort) -> Size:
    found = turns_in(cohort).aggregate(people=Count("person", distinct=True), turns=Count("id"))
    is_enough = found["people"] >= FEWEST
    return Size(found["people"], 2 * found["turns"]) if is_enough else Size(None, None)


def _consented() -> QuerySet[Turn]:
    """Answered turns of registered people, which their standing consent covers."""
    return Turn.objects.filter(
        Q(person__current_consents__includes_earlier=True)
        | Q(person__current_consents__occurred_at__lte=F("message__created_at")),
        person__current_consents__purpose=Purpose.RESEARCH,
        person__current_consents__action=ConsentEvent.Action.GRANTED,
        person__current_consents__notice=notice_version(),
        person__registered_at__isnull=False,
        reply__isnull=False,
    )
