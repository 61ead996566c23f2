from django.db import migrations

PURPOSES = """
INSERT INTO consent_purpose (code) VALUES ('service_and_storage'), ('research_improvement')
"""
CURRENT_CONSENT = """
CREATE VIEW consent_current AS
SELECT DISTINCT ON (person_id, purpose_id) id, person_id, purpose_id, action, notice_id, occurred_at
FROM consent_consentevent
WHERE person_id IS NOT NULL
ORDER BY person_id, purpose_id, id DESC
"""


class Migration(migrations.Migration):
    dependencies = [("consent", "0001_initial")]

    operations = [
        migrations.RunSQL(PURPOSES, migrations.RunSQL.noop),
        migrations.RunSQL(CURRENT_CONSENT, "DROP VIEW consent_current"),
    ]
