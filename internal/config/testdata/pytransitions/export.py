"""Writes the JSON files beside it. It needs the package transitions; they are from its version 0.9.3."""

import json
from pathlib import Path
from typing import Any

from transitions.extensions.markup import HierarchicalMarkupMachine, MarkupMachine
from transitions.extensions.states import Tags, Timeout, add_state_features

MET = "$goalsMet == $goalsTotal"
STATES: list[Any] = [
    {"name": "browsing", "on_enter": "evaluate"},
    "haggling",
    {"name": "success", "final": True},
    {"name": "failure", "final": True},
]
TRANSITIONS: list[Any] = [
    ["planned", "browsing", "haggling"],
    ["replied", "*", "success", MET],
    {"trigger": "replied", "source": "haggling", "dest": None, "after": "evaluate"},
    ["ended", "*", "success", MET],
    ["ended", "*", "failure"],
]


@add_state_features(Tags, Timeout)
class FeaturedMachine(MarkupMachine):
    """A machine whose states may have tags and timeouts."""


class Shopper:
    """A model of its own."""

    name = "Ann"


def export(file: str, kind: type = MarkupMachine, **settings: Any) -> None:
    base = {"states": STATES, "transitions": TRANSITIONS, "initial": "browsing", "auto_transitions": False}
    markup = kind(**base | settings).markup
    Path(__file__).with_name(file + ".json").write_text(json.dumps(markup, indent=2) + "\n")


export("plain")
export(
    "settings",
    FeaturedMachine,
    model=[Shopper()],
    name="shop",
    queued=True,
    send_event=True,
    ignore_invalid_triggers=True,
    model_attribute="phase",
    model_override=True,
    states=[STATES[0], {"name": "haggling", "tags": ["busy"], "timeout": 90, "on_timeout": "nudge"}, *STATES[2:]],
    transitions=[*TRANSITIONS, {"trigger": "nudge", "source": "haggling", "dest": "=", "unless": "$offers > 0"}],
)
export("automatic", auto_transitions=True)
export(
    "callbacks",
    before_state_change="log",
    prepare_event="log",
    finalize_event="log",
    on_exception="log",
    on_final="log",
    transitions=[
        *TRANSITIONS,
        {"trigger": "nudge", "source": "haggling", "dest": "=", "prepare": "log", "after": print},
        ["splurge", "haggling", "browsing", "is_rich"],
    ],
)
export(
    "nested",
    HierarchicalMarkupMachine,
    states=[STATES[0], {"name": "haggling", "initial": "low", "children": ["low", "high"]}, *STATES[2:]],
    transitions=[*TRANSITIONS, ["raise", "haggling_low", "haggling_high"]],
)
