"""When remembered choices are used, and when they are shown first."""

from dataclasses import replace

import pytest

from tourcast_core.importing import ImportChoices
from tourcast_core.progress import Progress
from tourcast_core.project import Source
from tourcast_core.project.reading import read, remembering

DAYS = "Date,{}\n01/02/2024,{}\n02/02/2024,{}\n03/02/2024,{}\n"


def table(headings, value=1):
    figures = ",".join([str(value)] * len(headings.split(",")))
    return Source("Table", text=DAYS.format(headings, *[figures] * 3))


def memory_of(source, picked=None, **choices):
    chosen = replace(source, choices=ImportChoices(**choices), picked=picked)
    return remembering(read(chosen, "", Progress()), "")


@pytest.mark.parametrize(("headings", "asks"), [("Visitors", True), ("Gate,Lake,Museum", False)])
def test_a_date_order_is_trusted_only_for_a_layout_that_is_distinctive(headings, asks):
    memory = memory_of(table(headings), date_order="dmy")
    reading = read(table(headings, 2), memory, Progress())
    assert str(reading.source.series[0].first) == "2024-02-01"
    assert bool(reading.caution) is asks


def test_another_layout_gets_none_of_the_choices():
    memory = memory_of(table("Gate,Lake,Museum"), date_order="mdy")
    assert read(table("Beds,Rooms,Guests"), memory, Progress()).source.choices is None


def test_a_ticked_series_that_has_gone_is_pointed_out():
    many = "Gate,Lake,Museum,Tower,Bridge,Cave,Beach,"
    memory = memory_of(table(many + "Zoo"), ("Gate", "Zoo"), date_order="dmy")
    assert "missing" in read(table(many + "Park"), memory, Progress()).caution


@pytest.mark.parametrize("damaged", ["[{", "3", '[{"words": []}]'])
def test_damaged_memories_are_passed_over(damaged):
    source = Source("Table", text="Year,Japan\n2020,1\n2021,2\n2022,4\n")
    assert read(source, damaged, Progress()).source.series[0].values.tolist() == [1, 2, 4]
