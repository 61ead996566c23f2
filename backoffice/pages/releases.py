"""Preparing, publishing and rolling back, and the switch that silences the models."""

from contextlib import suppress

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST
from kombu.exceptions import OperationalError
from unfold.widgets import UnfoldAdminTextInputWidget

from backoffice import preparing, tasks
from backoffice.models import Candidate
from content import releases
from content.admin.base import admin_page, staff
from content.models import Helpline, ModelSwitch, Publication, Status

SHOWN = 30
_OVERTAKEN = "Another release has gone live meanwhile, so nothing was changed."
_HIGH_RISK = "That release holds entries that are now high-risk: {}. Prepare a new one."


class _PrepareForm(forms.Form):
    note = forms.CharField(
        label="What is this release for?", max_length=200, widget=UnfoldAdminTextInputWidget
    )


class _RollbackForm(forms.Form):
    number = forms.IntegerField()
    live = forms.IntegerField()


def overview(request: HttpRequest) -> HttpResponse:
    by, form = staff(request, "content.view_release"), _PrepareForm(request.POST or None)
    candidates = Candidate.objects.select_related("by").order_by("-id")
    if request.method == "POST" and staff(request, "content.publish") and form.is_valid():
        candidate = candidates.first()
        if candidate and candidate.is_under_way:
            messages.warning(request, "This one is being prepared. Prepare yours once it is done.")
        else:
            live = Publication.objects.latest().release_id
            candidate = Candidate.objects.create(by=by, against_id=live, **form.cleaned_data)
            try:
                tasks.prepare_release.delay(candidate_id=candidate.id)
            except OperationalError:
                candidate.findings = {"bars": ["Redis is down, so the worker could not be asked."]}
                candidate.save()
        return redirect("backoffice:candidate", candidate.id)
    publications = Publication.objects.select_related("release", "published_by")
    context = {
        "form": form,
        "live": releases.live_number(),
        "publications": publications.defer("release__content").order_by("-id")[:SHOWN],
        "candidates": candidates[:SHOWN],
        "switch": ModelSwitch.objects.order_by("id").last(),
    }
    return admin_page(request, "backoffice/releases.html", "Releases", **context)


def candidate(request: HttpRequest, candidate_id: int) -> HttpResponse:
    staff(request, "content.view_release")
    row = get_object_or_404(Candidate, id=candidate_id)
    findings = row.findings and preparing.Findings.model_validate(row.findings)
    context = {"candidate": row, "findings": findings, "live": releases.live_number()}
    return admin_page(request, "backoffice/candidate.html", row.note, **context)


@require_POST
def publish(request: HttpRequest, candidate_id: int) -> HttpResponse:
    by, row = staff(request, "content.publish"), get_object_or_404(Candidate, id=candidate_id)
    try:
        preparing.publish(row, by)
    except preparing.BarredError:
        messages.error(request, "That release cannot be published.")
    except releases.OvertakenError:
        messages.error(request, _OVERTAKEN)
    except releases.HighRiskError as entries:
        messages.error(request, _HIGH_RISK.format(entries))
    else:
        messages.success(request, f"Release {row.release_id} is live.")
        _warn_of_retired_helplines(request)
    return redirect("backoffice:releases")


@require_POST
def roll_back(request: HttpRequest) -> HttpResponse:
    by, form = staff(request, "content.roll_back"), _RollbackForm(request.POST)
    # Only to one that has been live, or this would be a way round the bars to publishing.
    if not (form.is_valid() and Publication.objects.filter(release=form.cleaned_data["number"])):
        raise BadRequest
    number = form.cleaned_data["number"]
    try:
        releases.put_live(number, by, in_place_of=form.cleaned_data["live"])
    except releases.OvertakenError:
        messages.error(request, _OVERTAKEN)
    except releases.HighRiskError as entries:
        messages.error(request, _HIGH_RISK.format(entries))
    else:
        messages.success(request, f"Release {number} is live again.")
        _warn_of_retired_helplines(request)
        with suppress(OperationalError):  # The next start does the same.
            tasks.complete_release.delay(number=number)
    return redirect("backoffice:releases")


@require_POST
def switch(request: HttpRequest) -> HttpResponse:
    by = staff(request, "content.add_modelswitch")
    ModelSwitch.objects.create(library_only="library_only" in request.POST, by=by)
    return redirect("backoffice:releases")


def _warn_of_retired_helplines(request: HttpRequest) -> None:
    shown = (
        Publication.objects.values_list("release__content__counsellors", flat=True).latest() or []
    )
    for line in Helpline.objects.filter(
        status=Status.RETIRED, phone__in=[each["phone"] for each in shown]
    ):
        messages.warning(request, f"It shows {line}, which is retired. Prepare a new release.")
