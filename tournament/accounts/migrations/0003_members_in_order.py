from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_demo_accounts"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="user",
            options={"ordering": ["pk"]},
        ),
    ]
