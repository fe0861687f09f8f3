"""The manual's commands and examples run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

from tourcast_core import __version__, analyses
from tourcast_core.cli import data_commands
from tourcast_core.cli.run import parser_of
from tourcast_core.combine import COMBINERS
from tourcast_core.models import MODELS
from tourcast_core.samples import SAMPLES
from tourcast_gui.launch import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
MARKETS = ["Total", "Japan", "Korea", "China"]
# These need data that is not shipped, or take minutes, so only their options are checked.
NOT_RUN = re.compile(r"state-of-stay|\$DATA|taiwan|^study ")


def text_of(page):
    return page.read_text("utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.M | re.S)


def commands(page):
    """Those of TourCast's own that print or save something. The self-test has its own test."""
    names = "|".join(command.name for command in data_commands())
    pattern = rf"^(?:tourcast|python start\.py) ((?:{names}) [^>#\n]*)"
    return re.findall(pattern, "".join(blocks(page, "sh")), re.M)


def every(pages):
    return pytest.mark.parametrize("page", list(pages), ids=lambda page: page.name)


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    """The files that the examples name, made from the invented sample."""
    table = pd.read_csv(SAMPLES[1].path, skiprows=3, index_col=0).iloc[:, :4]
    table = table.set_axis(MARKETS, axis=1)
    table.iloc[:-3].to_excel(tmp_path / "arrivals.xlsx")
    table.iloc[:-3].to_csv(tmp_path / "arrivals.csv")
    table.to_excel(tmp_path / "arrivals-later.xlsx")
    shutil.copytree(ROOT / "resources" / "samples", tmp_path / "resources" / "samples")
    monkeypatch.chdir(tmp_path)


@every(filter(commands, PAGES))
def test_its_commands_run(page, downloads, capsys):
    for line in commands(page):
        name, *arguments = shlex.split(line)
        if NOT_RUN.search(line):
            parser_of(name, "", analyses.load(name).settings).parse_args(arguments)
            continue
        status, (out, err) = main([name, *arguments]), capsys.readouterr()
        assert status == 0, f"{line}\n{err}"
        if "--out" in arguments:
            assert Path(arguments[arguments.index("--out") + 1]).stat().st_size
        elif name != "issue":
            assert out.count("\n") > 1, line


@pytest.mark.filterwarnings("ignore::tourcast_core.api.TourCastWarning")
@every(page for page in PAGES if blocks(page, "python"))
def test_its_python_runs(page, downloads, capsys):
    exec("\n".join(blocks(page, "python")), {"__name__": "__main__"})
    assert capsys.readouterr().out


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    prose = re.sub(r"^```.*?^```", "", text_of(page), flags=re.M | re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        yield (page.parent / path).resolve() if path else page, anchor


@every(PAGES)
def test_its_links_and_pictures_exist(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_every_page_is_listed_and_every_picture_shown():
    assert set(PAGES[2:]) <= {target for target, _ in links(PAGES[0])}
    shown = {target for page in PAGES for target, _ in links(page)}
    assert set((ROOT / "docs" / "images").iterdir()) <= shown


def test_every_option_that_it_names_exists(capsys):
    for command in data_commands():
        with pytest.raises(SystemExit):
            main([command.name, "--help"])
    flag = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
    known = {"--version", *flag.findall(capsys.readouterr().out)}
    for page in PAGES[2:]:
        if page.stem not in ("building", "benchmarks"):  # They also run other programs.
            assert set(flag.findall(text_of(page))) <= known, page.name


def test_it_names_every_command_and_method_and_this_version():
    manual = "".join(map(text_of, PAGES))
    ids = [entry.id for entry in (*MODELS, *COMBINERS)] + [one.name for one in data_commands()]
    assert [id for id in ids if not re.search(rf"`(tourcast )?{id}[` ]", manual)] == []
    assert f"## {__version__}\n" in text_of(ROOT / "CHANGELOG.md")
