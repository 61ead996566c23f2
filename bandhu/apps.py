from django.apps import AppConfig


class BandhuConfig(AppConfig):
    name = "bandhu"

    def ready(self) -> None:
        from bandhu.celery import app

        app.set_default()  # Or a task sent from a request's thread would go to Celery's own default.
