from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0002_safety"),
    ]

    operations = [
        migrations.CreateModel(
            name="KeyCheck",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("setting", models.CharField(max_length=40)),
                ("key_id", models.CharField(max_length=40)),
                ("sealed", models.BinaryField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("setting"), models.F("key_id"), name="one_check_a_key"
                    )
                ],
            },
        ),
    ]
