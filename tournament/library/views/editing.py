from typing import get_args

import msgspec
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from engine.events import Json
from engine.napoleonic.battlefield.figures import TERRAIN_NAMES, Figures
from engine.napoleonic.battlefield.scenario_format import HexsideKind, Quality
from engine.napoleonic.battlefield.units import FORMATIONS, TYPES, Kind
from tournament.accounts.access import signed_in
from tournament.library import services
from tournament.library.faults import faults_of
from tournament.library.models import Scenario
from tournament.work.changes import Refused

_VOCABULARY = {
    "terrain": TERRAIN_NAMES,
    "hexsides": get_args(HexsideKind),
    "kinds": get_args(Kind),
    "qualities": get_args(Quality),
    "formations": FORMATIONS,
    "types": TYPES,
    "margins": Figures().thresholds,
}


class _SentDraft(msgspec.Struct):
    draft: Json
    revision: int


@login_required
@require_safe
def edit(request: HttpRequest, scenario_id: int) -> HttpResponse:
    scenario = services.own_scenario(signed_in(request), scenario_id)
    start = {
        "draft": scenario.draft,
        "vocabulary": _VOCABULARY,
        "url": reverse("library:draft", args=[scenario.pk]),
    }
    return render(
        request, "library/editor.html", {"scenario": scenario, "start": start | _standing(scenario)}
    )


@login_required
@require_http_methods(["PUT"])
def draft(request: HttpRequest, scenario_id: int) -> HttpResponse:
    scenario = services.own_scenario(signed_in(request), scenario_id)
    try:
        sent = msgspec.json.decode(request.body, type=_SentDraft)
        services.save_draft(scenario, sent.draft, sent.revision)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as fault:
        return JsonResponse({"detail": f"That is not a draft: {fault}."}, status=Refused.status)
    except Refused as refusal:
        return JsonResponse({"detail": str(refusal)}, status=refusal.status)
    return JsonResponse(_standing(scenario))


def _standing(scenario: Scenario) -> Json:
    return {"revision": scenario.revision, "faults": msgspec.to_builtins(faults_of(scenario.draft))}
