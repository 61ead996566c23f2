"""The scripted answer to someone in danger. It needs no model, database or cookie."""

from django.utils import translation

from chat.lines import Lines
from chat.reply import Reply, Risk
from content.helplines import built_in_helplines


def respond(risk: Risk, lines: Lines) -> Reply:
    with translation.override(lines.language):
        helplines = built_in_helplines("emergency" if risk == "imminent" else "distress")
    text = lines.pick(f"crisis.{risk}")
    return Reply(text=text, language=lines.language, route="crisis", risk=risk, helplines=helplines)
