"""The stages of a turn, a module each. `chat.turn` and `chat.answer` put them in order."""
