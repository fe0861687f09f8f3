"""One task, done as a user would: through the window, the command line or the API.

python -m benchmarks.routes ROUTE ANALYSIS FILE [--model ID] [--out PATH]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from tourcast_core.errors import TourCastError

REFUSED = 2


def through_window(analysis: str, path: Path, settings: dict[str, str], out: Path | None) -> None:
    from tourcast_gui.app import application, throw_away_preferences, wait_for_jobs
    from tourcast_gui.exporting import start_export
    from tourcast_gui.main_window import MainWindow
    from tourcast_gui.session import Session

    app, session, problems = application(), Session(), []
    session.failed.connect(lambda message, details: problems.append((message, details)))
    with tempfile.TemporaryDirectory() as folder:
        window = MainWindow(session, throw_away_preferences(Path(folder)))
        window.show()
        session.load_analyses()
        window.files.open(path)
        wait_for_jobs(session)
        if picker := app.activeModalWidget():
            picker.ok.click()
            wait_for_jobs(session)
        if analysis not in ("read", "overview"):  # opening a file grades its series too
            if settings:
                session.drafts.change(analysis, settings)
            session.run(analysis)
        wait_for_jobs(session)
        if out and not problems:
            start_export(session, lambda _: session.runs[analysis].result, out)
            wait_for_jobs(session)
        window.grab()
        session.jobs.shut_down()
    for message, details in problems:
        raise RuntimeError(details) if details else TourCastError(message)


def through_api(analysis: str, path: Path, settings: dict[str, str], out: Path | None) -> None:
    import pandas as pd

    from tourcast_core import api
    from tourcast_core.progress import Progress

    if analysis == "read":
        api.read(path)
        return
    data = path if path.suffix != ".csv" else pd.read_csv(path, index_col=0, parse_dates=True)
    result = api.run(analysis, data, progress=Progress(processes=True), **settings)
    if out:
        api.save(result, out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("route", choices=("window", "api"))
    parser.add_argument("analysis")
    parser.add_argument("file", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--out", type=Path)
    task = parser.parse_args()
    route = through_window if task.route == "window" else through_api
    try:
        route(task.analysis, task.file, {"model": task.model} if task.model else {}, task.out)
    except TourCastError as problem:
        print(problem, file=sys.stderr)
        sys.exit(REFUSED)


if __name__ == "__main__":
    main()
