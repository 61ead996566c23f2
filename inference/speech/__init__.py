"""Speech to text and back: providers, and the server that runs Whisper and Piper here."""

import os

# ONNX Runtime, which Piper and Whisper's silence detector run on, would report to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
