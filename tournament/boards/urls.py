from django.urls import path

from tournament.boards.views import pdn, rules

app_name = "boards"

urlpatterns = [
    path("side-games/", rules.index, name="index"),
    path("rules/<slug:game_name>/", rules.rules, name="rules"),
    path("games/<int:game_id>/pdn/", pdn.download, name="pdn-download"),
    path("checkers/pdn/", pdn.upload, name="pdn-upload"),
    path("checkers/pdn/copy/", pdn.copy, name="pdn-copy"),
]
