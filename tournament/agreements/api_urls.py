from django.urls import path

from tournament.agreements.api import routes as api

app_name = "agreements-api"

urlpatterns = [
    path("agreements/", api.Agreements.as_view(), name="list"),
    path("agreements/<int:agreement_id>/", api.detail, name="detail"),
    path("agreements/<int:agreement_id>/proposals/", api.propose, name="propose"),
    path("agreements/<int:agreement_id>/accept/", api.accept, name="accept"),
    path("agreements/<int:agreement_id>/call-off/", api.call_off, name="call-off"),
    path("games/<int:game_id>/amendments/", api.Amendments.as_view(), name="amendments"),
    path("amendments/<int:amendment_id>/answer/", api.answer_amendment, name="answer-amendment"),
    path("rule-sets/", api.RuleSets.as_view(), name="rule-sets"),
    path("rule-sets/<int:rule_set_id>/versions/", api.RuleSetVersions.as_view(), name="rule-set-versions"),
]
