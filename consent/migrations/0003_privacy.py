from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("consent", "0002_purposes_and_current_consent"),
    ]

    operations = [
        migrations.CreateModel(
            name="PendingDeletion",
            fields=[
                (
                    "firebase_uid",
                    models.CharField(max_length=128, primary_key=True, serialize=False),
                ),
                ("last_tried_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                ("uid_hash", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("lapses_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="identity",
            name="firebase_uid",
            field=models.CharField(blank=True, max_length=128),
        ),
        migrations.AddField(
            model_name="identity",
            name="signed_out_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="person",
            name="registered_at",
            field=models.DateTimeField(null=True),
        ),
    ]
