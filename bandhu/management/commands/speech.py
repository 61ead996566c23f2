import json
import os
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from content.files import write_atomically
from inference.speech.server import SpeechServer


class Command(BaseCommand):
    help = "Fetch Whisper and Piper, and serve them to this home's web processes until stopped."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        os.nice(10)
        try:
            server = SpeechServer(settings.WHISPER_SIZE)
        except Exception as error:
            raise CommandError(f"Going on without voice: {error}") from error
        write_atomically(settings.LOCAL_SPEECH_FILE, json.dumps(server.fields).encode())
        self.stdout.write(
            f"Voice is ready. It speaks: {', '.join(server.voices) or 'by the device only'}."
        )
        server.serve_forever()
