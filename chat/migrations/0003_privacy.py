from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("chat", "0002_safety"),
    ]

    operations = [
        migrations.AlterField(
            model_name="step",
            name="started_at",
            field=models.DateTimeField(db_index=True),
        ),
    ]
