"""Invented data of any size, in the layouts that a planner's files have."""

from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

LAYOUTS = ("wide.csv", "long.csv", "wide.xlsx", "project.tourcast")


def invented(size: str, folder: Path, layout: str = LAYOUTS[0]) -> Path:
    """The file is made on first use. `size` is a number of monthly series, or "daily"."""
    if (path := folder / f"arrivals-{size}-{layout}").exists():
        return path
    if layout == "project.tourcast":
        _save_project(invented(size, folder), path)
    elif layout == "long.csv":
        _arrivals(size).melt(var_name="Market", value_name="Arrivals", ignore_index=False).to_csv(
            path
        )
    elif layout == "wide.xlsx":
        _arrivals(size).to_excel(path, engine="xlsxwriter")
    else:
        _arrivals(size).to_csv(path)
    return path


def _save_project(source: Path, path: Path) -> None:
    """With a forecast that was issued a year before the data's end, for the track record."""
    from tourcast_core.analyses.outlook import OutlookSettings
    from tourcast_core.analyses.track.issuing import freeze
    from tourcast_core.importing import read_file
    from tourcast_core.progress import Progress
    from tourcast_core.project import Project, Source
    from tourcast_core.project.storage import save_project

    project = Project.of(Source("Arrivals", read_file(source).series, source))
    settings, progress = OutlookSettings(until="2023", model="snaive"), Progress(processes=True)
    issue, _ = freeze("Budget", date(2024, 1, 31), project.series, settings, progress)
    save_project(project.with_issue(issue), path)


def _arrivals(size: str) -> pd.DataFrame:
    """Twenty years of seeded arrivals with a closure in them."""
    daily, generator = size == "daily", np.random.default_rng(2027)
    dates = pd.date_range("2005-01-01", "2024-12-31", freq="D" if daily else "MS")
    years, count = np.linspace(0, 20, len(dates))[:, None], 1 if daily else int(size)
    noise = generator.normal(size=(2, len(dates), count))
    logs = generator.normal(9, 1, count) + generator.normal(0.03, 0.02, count) * years
    logs += 0.3 * np.sin(2 * np.pi * (years + generator.random(count))) + 0.05 * noise[0]
    logs += np.cumsum(noise[1], axis=0) * 0.2 / np.sqrt(len(dates))
    logs += 0.3 * daily * (dates.day_of_week.to_numpy()[:, None] >= 5)
    open_share = np.interp(years, [15.1, 15.3, 16.8, 18.5], [1, 0.03, 0.05, 0.95])
    names = [f"Market {number + 1}" for number in range(count)]
    table = pd.DataFrame((np.exp(logs) * open_share).round(), dates.rename("Date"), names)
    return table.astype(int)
