"""The window's colours and icons, in light and dark."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from tourcast_core.resources import resource

APPEARANCES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


@dataclass(frozen=True)
class Theme:
    dark: bool
    window: str
    surface: str
    stripe: str
    border: str
    edge: str  # of what can be typed in, pressed or dragged
    text: str
    muted: str
    accent: str
    on_accent: str
    selection: str
    best: str
    warning: str
    error: str


LIGHT = Theme(
    dark=False,
    window="#f3f5f8",
    surface="#ffffff",
    stripe="#f8fafc",
    border="#d9dee6",
    edge="#b4bdc9",
    text="#1c2530",
    muted="#5d6978",
    accent="#0b69a8",
    on_accent="#ffffff",
    selection="#dcecf8",
    best="#ddf2e3",
    warning="#fdf1d3",
    error="#fce4e1",
)
DARK = Theme(
    dark=True,
    window="#191d23",
    surface="#22272f",
    stripe="#262c35",
    border="#39424e",
    edge="#566273",
    text="#e5e9ee",
    muted="#9da8b6",
    accent="#62b4ec",
    on_accent="#0d1b26",
    selection="#28435a",
    best="#22452f",
    warning="#4a3c18",
    error="#572a28",
)

_STYLE = """
QMainWindow::separator {{ background: {window}; width: 6px; height: 6px; }}
QMainWindow::separator:hover {{ background: {border}; }}
QToolBar {{ border: none; spacing: 4px; padding: 4px 6px; background: {window}; }}
QMenuBar {{ background: {window}; }}
QStatusBar::item {{ border: none; }}
QDockWidget {{ font-weight: 600; titlebar-close-icon: url("{icons}/dock-close.svg");
    titlebar-normal-icon: url("{icons}/dock-float.svg"); }}
QDockWidget::title {{ background: {window}; padding: 4px 8px; }}
QToolTip {{ background: {surface}; color: {text}; border: 1px solid {border}; padding: 4px; }}
QToolButton {{ border: none; border-radius: 5px; padding: 4px 6px; background: transparent; }}
QToolBar QToolButton {{ padding: 5px 10px; }}
QToolButton:hover, QToolButton:focus {{ background: {selection}; }}
QToolButton::menu-indicator {{ image: none; }}
QTabBar QToolButton {{ background: {surface}; border-radius: 0; padding: 0; }}
QPushButton {{ background: {surface}; border: 1px solid {edge}; border-radius: 5px;
    padding: 5px 12px; }}
QPushButton:hover, QPushButton:focus {{ border-color: {accent}; }}
QPushButton:pressed {{ background: {selection}; }}
QPushButton[role=primary] {{ background: {accent}; color: {on_accent}; border-color: {accent};
    font-weight: 600; padding: 7px 16px; }}
QPushButton[role=primary]:hover, QPushButton[role=primary]:focus {{ border-color: {text}; }}
QPushButton[role=primary]:disabled {{ background: {window}; color: {muted};
    border-color: {border}; }}
QPushButton[role=link] {{ border: none; background: transparent; color: {accent};
    text-align: left; padding: 2px 0; }}
QPushButton[role=link]:hover, QPushButton[role=link]:focus {{ text-decoration: underline; }}
QPushButton[role=field] {{ text-align: left; padding: 5px 4px 5px 6px; border-radius: 4px;
    background-image: url("{icons}/arrow.svg"); background-repeat: none;
    background-position: right; background-origin: content; }}
QCheckBox::indicator, QListView::indicator {{ width: 13px; height: 13px; border-radius: 3px;
    border: 1px solid {muted}; }}
QCheckBox::indicator:checked, QListView::indicator:checked {{ background: #2a7fbb;
    border-color: #2a7fbb; image: url("{icons}/tick.svg"); }}
QCheckBox::indicator:focus {{ border-color: {text}; }}
QLineEdit, QComboBox, QAbstractSpinBox {{ background: {surface}; border: 1px solid {edge};
    border-radius: 4px; padding: 4px 5px; placeholder-text-color: {muted}; }}
QLineEdit, QAbstractSpinBox, QTextBrowser, QPlainTextEdit, QLabel {{
    selection-background-color: {accent}; selection-color: {on_accent}; }}
QLineEdit:focus, QComboBox:focus, QAbstractSpinBox:focus {{ border-color: {accent}; }}
QLineEdit:disabled, QComboBox:disabled, QAbstractSpinBox:disabled, QPushButton:disabled {{
    border-color: {border}; }}
QAbstractSpinBox::up-button, QAbstractSpinBox::down-button {{ width: 0; border: none; }}
QLineEdit#cell {{ padding: 0 4px; }}
TableView::item {{ padding: 0 4px; }}
TableView::item:selected {{ background: {selection}; color: {text}; }}
QComboBox {{ combobox-popup: 0; }}
QComboBox::drop-down {{ border: none; width: 20px; }}
QComboBox::down-arrow {{ image: url("{icons}/arrow.svg"); width: 14px; height: 14px; }}
QTabBar {{ qproperty-drawBase: 0; }}
QTabBar::tab {{ background: transparent; color: {muted}; padding: 6px 9px; border: none;
    border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
QTabBar::tear {{ width: 0; }}
QTabBar::tab:selected:focus {{ background: {selection}; }}
QTabBar::tab:hover {{ color: {text}; }}
QFrame[role=card] {{ background: {surface}; border: 1px solid {border}; border-radius: 7px; }}
QFrame[role=warning] {{ background: {warning}; border-radius: 5px; }}
QFrame[role=error] {{ background: {error}; border-radius: 5px; }}
QLabel[role=warning], QLabel[role=error] {{ padding: 5px 7px; }}
QLabel[role=muted] {{ color: {muted}; }}
QLabel[role=heading] {{ font-weight: 600; }}
QLabel[role=finding] {{ font-size: {large}pt; font-weight: 600; }}
QLabel[role=title] {{ font-size: {huge}pt; font-weight: 600; }}
QLabel[role=readout] {{ background: {surface}; border: 1px solid {edge}; border-radius: 5px;
    padding: 5px 7px; }}
QScrollArea, QScrollArea > QWidget > QWidget#content {{ background: transparent; border: none; }}
QListView, QTableView {{ border: none; }}
QAbstractScrollArea::corner {{ background: transparent; border: none; }}
QRadioButton::indicator {{ width: 12px; height: 12px; border: 1px solid {muted};
    border-radius: 7px; }}
QRadioButton::indicator:checked {{ background: {accent}; border-color: {accent}; }}
QListWidget::item {{ padding: 4px 2px; }}
QListWidget::item:selected {{ background: {selection}; color: {text}; }}
QHeaderView {{ background: {surface}; }}
QHeaderView::section {{ background: {surface}; color: {muted}; border: none; padding: 4px 7px;
    border-bottom: 1px solid {border}; }}
QTableCornerButton::section {{ background: {surface}; border: none; }}
QSplitter::handle {{ background: transparent; }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 11px; }}
QScrollBar:horizontal {{ height: 11px; }}
QScrollBar::handle {{ background: {edge}; border-radius: 3px; margin: 2px; }}
QScrollBar::handle:vertical {{ min-height: 28px; }}
QScrollBar::handle:horizontal {{ min-width: 28px; }}
QScrollBar::handle:hover {{ background: {muted}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
QProgressBar {{ background: {border}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QStatusBar QPushButton {{ padding: 1px 12px; }}
"""


def current() -> Theme:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def apply(appearance: str) -> None:
    """Dress the whole application in one of APPEARANCES."""
    application = QApplication.instance()
    if not isinstance(application, QApplication):
        return
    system_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = DARK if appearance == "dark" or (appearance != "light" and system_dark) else LIGHT
    size = application.font().pointSizeF()
    icons = resource("icons").as_posix()
    style = _STYLE.format(**vars(theme), large=size * 1.2, huge=size * 2, icons=icons)
    if style != application.styleSheet():
        application.setStyleSheet("")
        application.setStyle("Fusion")
        application.setPalette(_palette(theme))
        application.setStyleSheet(style)


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.surface), QColor(theme.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText)
    for part, colour in {
        **dict.fromkeys(texts, theme.text),
        role.Base: theme.surface,
        role.AlternateBase: theme.stripe,
        role.Highlight: theme.selection,
        role.PlaceholderText: theme.muted,
        role.Accent: theme.accent,
        role.Link: theme.accent,
    }.items():
        palette.setColor(part, QColor(colour))
    faded = QColor(theme.muted)
    faded.setAlpha(150)
    for part in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, part, faded)
    return palette


@cache
def icon(name: str) -> QIcon:
    """An icon from resources/icons, in a colour that reads on light and on dark."""
    drawing = resource("icons", f"{name}.svg").read_bytes().replace(b"currentColor", b"#3f88bd")
    renderer, made = QSvgRenderer(QByteArray(drawing)), QIcon()
    for size in (16, 20, 32, 40, 64, 128):
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        made.addPixmap(pixmap)
    return made
