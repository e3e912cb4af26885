from django.urls import path

from tournament.disputes.api import judging, pleading

app_name = "disputes-api"

urlpatterns = [
    path("disputes/", pleading.Cases.as_view(), name="list"),
    path("disputes/<int:case_id>/", pleading.detail, name="case"),
    path("disputes/<int:case_id>/statements/", pleading.add_statement, name="add-statement"),
    path("disputes/<int:case_id>/object/", pleading.object_to_referee, name="object"),
    path("disputes/<int:case_id>/withdraw/", pleading.withdraw, name="withdraw"),
    path("disputes/<int:case_id>/accept/", pleading.accept_ruling, name="accept"),
    path("disputes/<int:case_id>/appeal/", pleading.appeal, name="appeal"),
    path("disputes/<int:case_id>/facts/", judging.case_facts, name="facts"),
    path("disputes/<int:case_id>/scratch/", judging.scratch, name="scratch"),
    path("disputes/<int:case_id>/preview/", judging.preview, name="preview"),
    path("disputes/<int:case_id>/ruling/", judging.rule, name="rule"),
    path("disputes/<int:case_id>/stand-down/", judging.stand_down, name="stand-down"),
    path("disputes/<int:case_id>/publication/", judging.publication, name="publication"),
    path("disputes/attachments/<int:statement_id>/", pleading.attachment, name="attachment"),
    path("disputes/policies/<int:event_id>/", judging.policy, name="policy"),
    path("breaches/", judging.Breaches.as_view(), name="breaches"),
    path("breaches/<int:breach_id>/review/", judging.review_breach, name="review-breach"),
    path("games/<int:game_id>/looks/", pleading.Looks.as_view(), name="looks"),
    path("games/<int:game_id>/accept-result/", pleading.accept_result, name="accept-result"),
    path("casebook/", judging.Casebook.as_view(), name="casebook"),
]
