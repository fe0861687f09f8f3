import shlex
from dataclasses import dataclass

import pytest

from tourcast_core.analyses.base import Scope
from tourcast_core.cli.options import Parser, settings_from
from tourcast_core.errors import TourCastError
from tourcast_core.settings import Settings, fields_of, setting


@dataclass(frozen=True, kw_only=True)
class Event(Settings):
    name: str = setting("", "Name", "What happened.")
    size: float = setting(1.0, "Size", "How much.", minimum=0)
    lasting: bool = setting(False, "Lasting", "Whether it stayed.")


@dataclass(frozen=True, kw_only=True)
class Everything(Scope):
    logs: bool = setting(True, "Logs", "Work in 100% logs.")
    window: int | None = setting(24, "Window", "Periods.", minimum=2, unset="Whole")
    steps: tuple[int, ...] = setting((1,), "Steps", "Steps ahead.")
    models: tuple[str, ...] = setting((), "Models", "Members.", choices={"gm": "Grey", "sa": "SA"})
    events: tuple[Event, ...] = setting((), "Events", "Known events.", option="event")


def parser():
    made = Parser("try", "Try it.")
    made.add_settings("settings", fields_of(Everything))
    made.add_settings("the same options again", fields_of(Scope))
    return made


def parsed(line):
    return settings_from(Everything, parser().parse_args(shlex.split(line)))


@pytest.mark.parametrize(
    ("line", "changes"),
    [
        ("", {}),
        ("--no-logs", {"logs": False}),
        ("--window 12 --from 2020", {"window": 12, "since": "2020"}),
        ("--window none", {"window": None}),
        ("--window whole", {"window": None}),
        ("--scale Half-Yearly", {"scale": "half-yearly"}),
        ("--year-start july", {"year_start": 7}),
        ("--year-start 07", {"year_start": 7}),
        ("--steps '2, 3' --steps 6", {"steps": (2, 3, 6)}),
        ("--steps none", {"steps": ()}),
        ("--models SA,grey", {"models": ("sa", "gm")}),
        ("--series 'Korea, South' --series All", {"series": ("Korea, South", "All")}),
        (
            """--event '"Expo, Osaka", 2.5' --event Storm,,yes""",
            {"events": (Event(name="Expo, Osaka", size=2.5), Event(name="Storm", lasting=True))},
        ),
    ],
)
def test_options_become_settings(line, changes):
    assert parsed(line) == Everything(**changes)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--window 1", "--window: Window must be at least 2"),
        ("--window 2.5", "--window: Window must be a whole number"),
        ("--models gm,x", r"--models: .* one of gm \(Grey\), sa, not “x”"),
        ("--event a,nan", "--event: Size must be a number"),
        ("--event a,1,maybe", "--event: Lasting must be yes or no"),
        ("--event a,1,no,more", "too many parts. Give Name, Size, Lasting"),
        ("--win 3", "unrecognized arguments: --win"),
    ],
)
def test_a_mistake_names_its_option(line, message):
    with pytest.raises(TourCastError, match=message):
        parsed(line)


def test_help_comes_from_the_fields():
    text = " ".join(parser().format_help().split())
    assert "--no-logs Work in 100% logs. Default: Yes." in text
    assert "--event NAME,SIZE,LASTING Known events. Repeatable." in text
