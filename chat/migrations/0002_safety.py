from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("chat", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ReferralCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("concern", models.CharField(max_length=10)),
                ("risk", models.CharField(max_length=10)),
                ("language", models.CharField(max_length=10)),
                ("count", models.PositiveIntegerField(default=0)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("day"),
                        models.F("concern"),
                        models.F("risk"),
                        models.F("language"),
                        name="one_count_a_day",
                    )
                ],
            },
        ),
    ]
