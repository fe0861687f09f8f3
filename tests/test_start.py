import re
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import start

ROOT = Path(__file__).parents[1]


class Commands(list):
    """Stands in for running a program. Those that mention `failing` fail."""

    failing = "nothing"

    def __call__(self, *command):
        self.append(" ".join(map(str, command)))
        start.VENV.mkdir(exist_ok=True)
        start.PYTHON.touch()
        return not re.search(self.failing, self[-1])

    def installs(self):
        return [line.split("--editable ")[1] for line in self if "--editable" in line]


@pytest.fixture
def commands(tmp_path, monkeypatch):
    for name in ("pyproject.toml", "constraints.txt"):
        (tmp_path / name).write_text(name)
    monkeypatch.setattr(start, "ROOT", tmp_path)
    monkeypatch.setattr(start, "VENV", tmp_path / ".venv")
    monkeypatch.setattr(start, "PYTHON", tmp_path / ".venv" / "python")
    monkeypatch.setattr(start, "succeeds", Commands())
    return start.succeeds


def test_set_up_happens_once_and_again_when_requirements_change(commands):
    for testing in (False, False, True, True, False):
        start.set_up(testing)
    (start.ROOT / "constraints.txt").write_text("newer")
    start.set_up(False)
    assert [line.split()[0] for line in commands.installs()] == [".", ".[dev]", "."]


def test_a_failed_set_up_is_tried_again(commands):
    commands.failing = "pip install"
    with pytest.raises(SystemExit, match="Set-up failed"):
        start.set_up(False)
    commands.clear()
    commands.failing = "--constraint"
    start.set_up(False)
    assert commands.installs() == [". --constraint constraints.txt", "."]


def test_every_requirement_is_pinned_but_not_for_newer_pythons():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    wanted = map(Requirement, project["dependencies"] + project["optional-dependencies"]["dev"])
    assert {canonicalize_name(r.name) for r in wanted} <= {canonicalize_name(p.name) for p in pins}
    assert not any(pin.url or pin.marker.evaluate({"python_version": "3.30"}) for pin in pins)


def test_set_up_compiles_after_installing_and_survives_a_failure_there(commands):
    commands.failing = "warm_up"
    start.set_up(False)
    assert commands[-1].endswith(start.WARM_UP)
    commands.clear()
    start.set_up(False)
    assert not commands
