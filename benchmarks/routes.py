"""Run one analysis on one file through the window or the API: `routes ROUTE ANALYSIS FILE`."""

import sys
import tempfile
from pathlib import Path

from tourcast_core.progress import Progress


def through_window(analysis: str, path: Path) -> None:
    from tourcast_core.project import Project, Source
    from tourcast_core.project.reading import read
    from tourcast_gui.app import application, throw_away_preferences, wait_for_jobs
    from tourcast_gui.main_window import MainWindow
    from tourcast_gui.session import Session

    application()
    session, problems = Session(), []
    session.failed.connect(lambda message, _: problems.append(message))
    with tempfile.TemporaryDirectory() as folder:
        window = MainWindow(session, throw_away_preferences(Path(folder)))
        window.show()
        session.load_analyses()
        # Straight in, as a large file would otherwise wait in the picker for a click.
        session.adopt(Project.of(read(Source(path.stem, path=path), "", Progress()).source))
        wait_for_jobs(session)
        if analysis not in ("read", "overview"):
            session.run(analysis)
            wait_for_jobs(session)
        window.grab()
        session.jobs.shut_down()
    sys.exit(problems[0] if problems else 0)


def through_api(analysis: str, path: Path) -> None:
    import pandas as pd

    from tourcast_core import api

    frame = pd.read_csv(path, index_col=0, parse_dates=True)
    if analysis == "read":
        api.read(frame)
    else:
        api.run(analysis, frame, progress=Progress(processes=True))


if __name__ == "__main__":
    route = {"window": through_window, "api": through_api}[sys.argv[1]]
    route(sys.argv[2], Path(sys.argv[3]))
