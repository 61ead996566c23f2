"""The safety plan's page. Anyone can fill it in and print it; a guest can also keep it."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from chat import visitors
from chat.incoming import clean
from chat.threads import OUTAGES
from consent.people import PersonGoneError
from memory.safety_plan import MAX_PART_CHARACTERS, Plan, read_plan, write_plan


class _Part(forms.CharField):
    def __init__(self, label: Any, example: Any) -> None:
        box = forms.Textarea({"rows": 2, "placeholder": example, "autocomplete": "off"})
        super().__init__(label=label, required=False, max_length=MAX_PART_CHARACTERS, widget=box)

    def to_python(self, value: Any) -> str:
        return clean(super().to_python(value) or "")


class PlanForm(forms.Form):
    signs = _Part(_("How I can tell a hard wave is coming"), _("A thought, a time of day, a place"))
    steadying = _Part(_("What has steadied me before"), _("A walk, a song, prayer, a cold wash"))
    company = _Part(_("Where I can go to be around people"), _("A friend's room, the tea stall"))
    people = _Part(_("Who I will tell, and their number"), _("Someone I feel safe with"))
    professionals = _Part(_("My counsellor, doctor or nearest hospital"), _("A name and a number"))
    out_of_reach = _Part(_("What I will put out of reach"), _("And who can keep it for me"))
    reasons = _Part(_("What I want to stay for"), _("Anyone or anything, however small"))


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def plan(request: HttpRequest) -> HttpResponse:
    form = PlanForm(request.POST if request.method == "POST" else None, label_suffix="")
    can_keep, status = False, 200
    try:
        if visitor := visitors.visitor_of(request):
            if visitor.has_consented and form.is_valid():
                write_plan(visitor.person_id, Plan(**form.cleaned_data))
                return redirect(f"{reverse('plan')}?saved")
            form.initial = read_plan(visitor.person_id).model_dump()  # Reading needs no consent.
            can_keep = visitor.has_consented
    except (PersonGoneError, *OUTAGES):
        status = 503  # So that a copy kept on the device is shown, and not this blank one.
    context = {"form": form, "can_keep": can_keep, "is_saved": can_keep and "saved" in request.GET}
    return render(request, "chat/plan.html", context, status=status)
