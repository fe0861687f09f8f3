"""Make the pictures in docs/images from the real window and the shipped samples.

On a machine with no display: xvfb-run -s "-screen 0 1600x900x24" python scripts/screenshots.py
"""

import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QDate, QLocale
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDateEdit, QLineEdit

from tourcast_core.planning.overrides import Override
from tourcast_core.samples import SAMPLES
from tourcast_gui.app import application, throw_away_preferences, wait_for_jobs
from tourcast_gui.main_window import MainWindow
from tourcast_gui.session import Session

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
AUSTRALIA, ISLAND = SAMPLES
MARKET = "Long haul"


def photograph(window: MainWindow, name: str) -> None:
    """Of the dialog, if one is open, which is then closed."""
    wait_for_jobs(window.session)
    QTest.qWait(300)
    if window.banner.isVisible():
        raise SystemExit(window.banner.details or window.banner.message.text())
    dialog, path = QApplication.activeModalWidget(), IMAGES / f"{name}.png"
    (dialog or window).grab().save(str(path))
    with Image.open(path) as picture:
        few = picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1)
    few.save(path, optimize=True)
    if dialog:
        dialog.close()


def walk_through(window: MainWindow) -> None:
    session = window.session
    window.files.open_sample(ISLAND)
    photograph(window, "opened")
    window.commands.check.trigger()
    photograph(window, "import")
    for analysis in ("predictivity", "forecast"):
        session.run(analysis)
        photograph(window, analysis)
    while window.charts.chart.id != "why":
        window.charts.turn(1)
    photograph(window, "why")
    override = Override(series=MARKET, period="2026", percent=10.0, reason="New route")
    session.drafts.change("outlook", {"overrides": (override,)})
    session.run("outlook")
    photograph(window, "outlook")
    window.export("report")
    photograph(window, "export")


def track_record(window: MainWindow) -> None:
    """An outlook issued on the data up to 2023, beside what came after."""
    session = window.session
    session.drafts.change("outlook", {"overrides": (), "until": "2023-12"})
    window.track.ask_to_issue()
    dialog = QApplication.activeModalWidget()
    dialog.findChild(QLineEdit).setText("Budget 2024")
    dialog.findChild(QDateEdit).setDate(QDate(2024, 1, 22))
    dialog.ok.click()
    wait_for_jobs(session)
    session.drafts.change("outlook", {"until": None})
    session.run("track")
    window.go_to("track")
    photograph(window, "track")


def main() -> None:
    application()
    QLocale.setDefault(QLocale("en_GB"))
    with tempfile.TemporaryDirectory() as folder:
        session = Session()
        window = MainWindow(session, throw_away_preferences(Path(folder)))
        try:
            window.dress("light")
            window.showNormal()
            window.resize(1366, 768)
            window.reset_layout()
            session.load_analyses()
            photograph(window, "welcome")
            window.dress("dark")
            window.files.open_sample(AUSTRALIA)
            wait_for_jobs(session)
            session.run("predictivity")
            photograph(window, "predictivity-dark")
            window.dress("light")
            window.reset_layout()
            walk_through(window)
            track_record(window)
        finally:
            window.close()


if __name__ == "__main__":
    main()
