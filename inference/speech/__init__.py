"""Speech to text and back: providers, and the server that runs Whisper and Piper here."""
