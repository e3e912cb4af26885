from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from tournament.accounts.access import signed_in
from tournament.disputes.access.case_files import file_for
from tournament.disputes.forms.cases import PublishForm
from tournament.disputes.services import casebook
from tournament.disputes.services.complaints import usual_rule
from tournament.disputes.views.hearing import case_page
from tournament.work.sending import refusals_on


@require_GET
def browse(request: HttpRequest) -> HttpResponse:
    rule, words = usual_rule(request.GET.get("rule", "")), request.GET.get("q", "")
    page = Paginator(casebook.search(rule, words), 20).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "precedents": [casebook.precedent_of(case) for case in page],
        "rule": rule,
        "words": words,
        "rules": casebook.rules_ruled_on(),
    }
    return render(request, "disputes/casebook.html", context)


@login_required
@require_POST
def publish(request: HttpRequest, case_id: int) -> HttpResponse:
    file = file_for(signed_in(request), case_id)
    casebook.require_publisher(file)
    if "unpublish" in request.POST:
        casebook.unpublish(file.case, file.user)
        return redirect(file.case)
    form = PublishForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            casebook.publish(file.case, file.user, **form.cleaned_data)
            return redirect(f"{reverse('disputes:casebook')}#case-{case_id}")
    return case_page(request, file, publish_form=form)
