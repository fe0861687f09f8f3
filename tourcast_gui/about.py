"""The About box: versions, the two papers, and licences."""

import platform
import re
import tomllib
from importlib import metadata

from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QTabWidget, QWidget

from tourcast_core import __version__
from tourcast_core.resources import manual, resource
from tourcast_gui.text import label
from tourcast_gui.widgets.dialog import Dialog
from tourcast_gui.widgets.parts import Card, column, listing, masthead, size_to

_PAPERS = {
    "Predictivity": (
        "“Empirically Assessing the Predictivity of Tourism Demand Data”, by Kyrykbayev, Zhang, "
        "Li, Zhu and Li."
    ),
    "Combining forecasts": (
        "“Forecast combination with multivariate grey prediction for tourism demand forecasting”."
    ),
}
_LICENCE_CLASS = "License :: OSI Approved :: "


def versions() -> str:
    return (
        f"TourCast {__version__}, Python {platform.python_version()}, Qt {qVersion()}, "
        f"{platform.system()} {platform.release()} ({platform.machine()})"
    )


def licences() -> str:
    """In full in the stand-alone app. An installed library carries its own, so it is named."""
    if (gathered := resource("licences.txt")).is_file():
        return gathered.read_text("utf-8")
    try:
        needs = metadata.requires("tourcast") or []
    except metadata.PackageNotFoundError:  # run from its source, without being installed
        project = tomllib.loads((manual().parent / "pyproject.toml").read_text("utf-8"))
        needs = project["project"]["dependencies"]
    names = [re.split(r"[^\w.-]", need)[0] for need in needs if "extra ==" not in need]
    lines = [_licence(metadata.metadata(name)) for name in sorted(names, key=str.lower)]
    return "\n".join(["Each library is installed with the full text of its licence.", "", *lines])


def _licence(facts: metadata.PackageMetadata) -> str:
    classes = [line for line in facts.get_all("Classifier", []) if _LICENCE_CLASS in line]
    stated = facts.get_all("License-Expression") or classes or facts.get_all("License") or [""]
    named = ", ".join(line.removeprefix(_LICENCE_CLASS).partition("\n")[0] for line in stated)
    return f"{facts['Name']} {facts['Version']}: {named or 'see its own files'}"


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "About TourCast", "Close", lambda: None)
        purpose = "Tourism demand forecasting for planners. Your data never leaves this computer."
        heading, page = masthead(f"TourCast {__version__}", purpose), Card()
        lines = column(label("TourCast implements the methods of two papers."), on=page, margin=14)
        for subject, text in (*_PAPERS.items(), ("Versions", versions())):
            lines.addSpacing(6)
            lines.addWidget(label(subject, "heading"))
            lines.addWidget(label(text, selectable=True))
        lines.addStretch(1)
        self.licences = listing("Licences")
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(page, "Papers and versions")
        self.tabs.addTab(self.licences, "Licences")
        self.tabs.currentChanged.connect(lambda: self.licences.setPlainText(licences()))
        size_to(self, 700, 460)
        self.present(heading, self.tabs)
        self.cancel.hide()
