"""The scripted dialogue with someone in danger. It needs no model, database or cookie."""
