"""Make the pictures in docs/images from the real window and the shipped samples.

On a machine with no display: xvfb-run -s "-screen 0 1600x900x24" python scripts/screenshots.py
"""

import tempfile
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tourcast_core.samples import SAMPLES
from tourcast_gui.app import application, throw_away_preferences, wait_for_jobs
from tourcast_gui.main_window import MainWindow
from tourcast_gui.session import Session

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"


def photograph(window: MainWindow, name: str) -> None:
    """Of the dialog, if one is open, which is then closed."""
    wait_for_jobs(window.session)
    QTest.qWait(300)
    if window.banner.isVisible():
        raise SystemExit(window.banner.details or window.banner.message.text())
    dialog = QApplication.activeModalWidget()
    (dialog or window).grab().save(str(IMAGES / f"{name}.png"))
    if dialog:
        dialog.close()


def main() -> None:
    application()
    IMAGES.mkdir(exist_ok=True)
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
            window.files.open_sample(SAMPLES[0])
            wait_for_jobs(session)
            window.commands.check.trigger()
            photograph(window, "import")
            session.run("forecast")
            photograph(window, "forecast")
            window.dress("dark")
            session.run("predictivity")
            photograph(window, "predictivity-dark")
        finally:
            window.close()


if __name__ == "__main__":
    main()
