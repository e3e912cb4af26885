from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0002_match_held_since"),
    ]

    operations = [
        migrations.AddField(
            model_name="competition",
            name="final_army_scores",
            field=models.JSONField(blank=True, default=dict, help_text="Once it is finished."),
        ),
        migrations.AddField(
            model_name="event",
            name="is_sanctioned",
            field=models.BooleanField(
                default=False, help_text="An administrator has agreed that its results count for the ladder."
            ),
        ),
        migrations.AlterField(
            model_name="competition",
            name="is_rated",
            field=models.BooleanField(
                default=True, verbose_name="counts for the ladder, if the club rates this event"
            ),
        ),
    ]
