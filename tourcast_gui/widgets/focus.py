"""Tab follows the layout. Qt's own order is that of creation, and forms are often remade."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QRadioButton, QScrollArea, QWidget


def stops(widget: QWidget) -> Iterator[QWidget]:
    """What Tab visits in a widget, in reading order."""
    if not (widget.isVisible() and widget.isEnabled()):
        return
    passed_over = isinstance(widget, QRadioButton) and not widget.isChecked()  # arrows reach it
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
        yield from [] if passed_over else [widget]
        return
    children = [child for child in widget.children() if isinstance(child, QWidget)]
    if (layout := widget.layout()) is None:
        children.sort(key=lambda child: (child.y(), child.x()))
    for child in dict.fromkeys([*_laid_out(layout), *children]):
        if not child.isWindow():
            yield from stops(child)


def step(parts: Iterable[QWidget], current: QWidget | None, forwards: bool) -> bool:
    """Move the focus to the next stop. False if it is on none of them."""
    order = [stop for part in parts for stop in stops(part)]
    if current not in order:
        return False
    following = order[(order.index(current) + (1 if forwards else -1)) % len(order)]
    reason = Qt.FocusReason
    following.setFocus(reason.TabFocusReason if forwards else reason.BacktabFocusReason)
    around = following.parentWidget()
    while around is not None:
        if isinstance(around, QScrollArea):
            around.ensureWidgetVisible(following)
        around = around.parentWidget()
    return True


def enter(widget: QWidget) -> None:
    if first := next(stops(widget), None):
        first.setFocus(Qt.FocusReason.ShortcutFocusReason)


def _laid_out(layout: QLayout | None) -> Iterator[QWidget]:
    for item in map(layout.itemAt, range(layout.count())) if layout else ():
        if item and (widget := item.widget()):
            yield widget
        elif item:
            yield from _laid_out(item.layout())
