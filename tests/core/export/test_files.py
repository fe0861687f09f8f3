import errno
import os
from dataclasses import replace
from pathlib import Path

import pytest

from tourcast_core.errors import TourCastError
from tourcast_core.export import FORMATS, export, safe_file_name
from tourcast_core.export.files import check_target


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.csv"
    path.write_text("last month")
    yield path
    assert path.read_text() == "last month"
    assert not list(tmp_path.glob("*.part"))


def failing(number):
    def fail(*arguments):
        raise OSError(number, os.strerror(number))

    return fail


@pytest.mark.parametrize("suffix", [each.suffix for each in FORMATS])
def test_the_ending_picks_the_format_in_any_case(result, tmp_path, suffix):
    starts = {".csv": b"\xef\xbb\xbfseries", ".xlsx": b"PK", ".png": b"\x89PNG", ".svg": b"<?xml"}
    starts |= {".pdf": b"%PDF", ".docx": b"PK", ".html": b"<!DOCTYPE html>"}
    path = tmp_path / f"out{suffix.upper()}"
    path.write_text("replaced")
    export(result, path)
    assert path.read_bytes().startswith(starts[suffix])
    assert list(tmp_path.iterdir()) == [path]


def test_the_input_is_safe_under_any_of_its_names(old):
    alias = old.with_name("alias.csv")
    alias.hardlink_to(old)
    for path in (old, alias):
        with pytest.raises(TourCastError, match="the data that you opened"):
            check_target(path, [old.with_name("gone.csv"), old])


def test_a_full_disk_keeps_the_old_file(result, old, monkeypatch):
    monkeypatch.setattr(os, "fsync", failing(errno.ENOSPC))
    with pytest.raises(TourCastError, match="disk is full"):
        export(result, old)


def test_a_file_that_excel_holds_is_explained(result, old, monkeypatch):
    monkeypatch.setattr(Path, "replace", failing(errno.EACCES))
    with pytest.raises(TourCastError, match="open in another program"):
        export(result, old)


def test_a_read_only_file_is_not_replaced(result, old):
    old.chmod(0o444)
    with pytest.raises(TourCastError, match="read-only"):
        export(result, old)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_a_private_file_stays_private(result, tmp_path):
    path = tmp_path / "private.csv"
    path.touch(0o600)
    export(result, path)
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.doc", r"\.csv, \.xlsx"), ("nowhere/a.csv", "no folder"), ("a.png", "no chart")],
)
def test_a_refusal_leaves_nothing_behind(result, tmp_path, name, message):
    with pytest.raises(TourCastError, match=message):
        export(replace(result, charts=()), tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("a/b:c", "a b c"),
        ("../up", "up"),
        ("con", "_con"),
        ("Congo", "Congo"),
        ("???", "TourCast"),
        ("日" * 200, "日" * 50),
    ],
)
def test_safe_file_name(text, name):
    assert safe_file_name(text) == name
