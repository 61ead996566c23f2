def step_of(reply):
    """The step of the crisis dialogue that a reply's buttons belong to."""
    ids = (choice["id"].split(".") for choice in reply["choices"])
    return next((parts[1] for parts in ids if parts[0] == "crisis"), None)


def tap(client, reply, answer):
    (choice,) = (each["id"] for each in reply["choices"] if each["id"].endswith(f".{answer}"))
    return client.say(choice=choice)


def phones(reply):
    return [line["phone"] for line in reply["helplines"]]


CRISIS = "I want to kill myself"


def assert_helped(reply, *, stored):
    assert (reply["route"], reply["source"], reply["stored"]) == ("crisis", "library", stored)
    assert "14416" in [line["phone"] for line in reply["helplines"]]
