from django.apps.registry import Apps
from django.db import migrations

_POINTS = ("major_defeat", "minor_defeat", "draw", "minor_victory", "major_victory")


def keep_the_ladder(apps: Apps, editor: object) -> None:
    apps.get_model("events", "Event").objects.filter(is_public=True).update(is_sanctioned=True)


def record_army_scores(apps: Apps, editor: object) -> None:
    for competition in apps.get_model("events", "Competition").objects.filter(
        format="armies", phase="finished"
    ):
        scores = {"french": 0.0, "coalition": 0.0}
        for match in competition.matches.filter(status="decided").exclude(second=None):
            for player, level in (match.first, match.level), (match.second, -match.level):
                if match.ending != "forfeit" or player == match.winner:
                    points = getattr(competition, f"{_POINTS[level + 2]}_points")
                    scores[player.army] = round(scores[player.army] + points, 6)
        competition.final_army_scores = scores
        competition.save()


class Migration(migrations.Migration):
    dependencies = [("events", "0003_sanction_and_army_scores")]

    operations = [
        migrations.RunPython(keep_the_ladder, migrations.RunPython.noop),
        migrations.RunPython(record_army_scores, migrations.RunPython.noop),
    ]
