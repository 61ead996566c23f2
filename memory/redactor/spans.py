from typing import Literal, NamedTuple

Kind = Literal["name", "phone", "aadhaar", "card", "number", "pan", "email", "upi", "handle"]


class Span(NamedTuple):
    start: int
    end: int
    kind: Kind
