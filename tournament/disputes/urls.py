from django.urls import path

from tournament.disputes.views import filing, hearing, judging, organizing, publishing

app_name = "disputes"

urlpatterns = [
    path("games/<int:game_id>/disputes/", filing.of_game, name="of-game"),
    path("games/<int:game_id>/disputes/new/", filing.open_on_game, name="open"),
    path("games/<int:game_id>/accept-result/", filing.accept_result, name="accept-result"),
    path("matches/<int:match_id>/dispute/", filing.open_on_match, name="open-match"),
    path("disputes/", judging.desk, name="desk"),
    path("disputes/<int:case_id>/", hearing.show, name="case"),
    path("disputes/<int:case_id>/statements/", hearing.add_statement, name="add-statement"),
    path("disputes/<int:case_id>/object/", hearing.object_to_referee, name="object"),
    path("disputes/<int:case_id>/withdraw/", hearing.withdraw, name="withdraw"),
    path("disputes/<int:case_id>/accept/", hearing.accept_ruling, name="accept"),
    path("disputes/<int:case_id>/appeal/", hearing.appeal, name="appeal"),
    path("disputes/<int:case_id>/ruling/", judging.rule, name="rule"),
    path("disputes/<int:case_id>/scratch/", judging.scratch, name="scratch"),
    path("disputes/<int:case_id>/stand-down/", judging.stand_down, name="stand-down"),
    path("disputes/<int:case_id>/publish/", publishing.publish, name="publish"),
    path("disputes/attachments/<int:statement_id>/", hearing.attachment, name="attachment"),
    path("disputes/breaches/<int:breach_id>/", judging.breach, name="breach"),
    path("disputes/policies/<int:event_id>/", organizing.policy, name="policy"),
    path("casebook/", publishing.browse, name="casebook"),
]
