"""A form built from the fields of any Settings class."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from tourcast_core.errors import TourCastError
from tourcast_core.series import Series
from tourcast_core.settings import Field
from tourcast_gui import theme
from tourcast_gui.text import label, tip
from tourcast_gui.widgets.editors import Editor, editor_for
from tourcast_gui.widgets.parts import column, tool
from tourcast_gui.widgets.rows_editor import RowsEditor, is_table

_LABEL_WIDTH = 112


class SettingsForm(QWidget):
    edited = Signal(str, object)  # a field's name, and its value or why it cannot be read

    def __init__(
        self, fields: Sequence[Field], series: Sequence[Series], fold: str = "Advanced"
    ) -> None:
        super().__init__()
        self._fold, self._fields, self._series = fold, fields, series
        self._editors: dict[str, Editor] = {}
        self._values: dict[str, Any] = {}
        self.problem = label(role="error")
        self.toggle = tool("right", fold, "Settings that are seldom needed")
        self.toggle.setCheckable(True)
        self.toggle.toggled.connect(self._unfold)
        basic, self._advanced = QWidget(), QWidget()
        layout = column(self.problem, basic, self.toggle, self._advanced, None, on=self)
        layout.setAlignment(self.toggle, Qt.AlignmentFlag.AlignLeft)
        self._advanced.hide()
        self._fill(basic, advanced=False)
        self.show_changes({})

    @property
    def editors(self) -> dict[str, Editor]:
        self._fill_advanced()
        return self._editors

    def show_changes(self, changes: Mapping[str, Any]) -> None:
        """Show these values, and the default of every other field."""
        for field in self._fields:
            value = changes.get(field.name, field.default)
            if field.name not in self._values or value != self._values[field.name]:
                self._values[field.name] = value
                self._show_value(field.name)
        problems = [str(value) for value in changes.values() if isinstance(value, TourCastError)]
        self.problem.setText("\n".join(problems))
        self.problem.setVisible(bool(problems))
        hidden = sum(field.advanced for field in self._fields if field.name in changes)
        self.toggle.setText(f"{self._fold} ({hidden} changed)" if hidden else self._fold)

    def _show_value(self, name: str) -> None:
        if name in self._editors and not isinstance(self._values[name], TourCastError):
            self._editors[name].set_value(self._values[name])

    def _fill_advanced(self) -> None:
        """Not before they are needed, as most of a form's making is theirs."""
        if self._advanced.layout() is None:
            self._fill(self._advanced, advanced=True)
            for field in self._fields:
                if field.advanced:
                    self._show_value(field.name)

    def _fill(self, section: QWidget, advanced: bool) -> None:
        form = QFormLayout(section)
        form.setContentsMargins(0, 0, 2, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for field in (field for field in self._fields if field.advanced == advanced):
            make = RowsEditor if is_table(field) else editor_for
            editor = self._editors[field.name] = make(field, self._series)
            name = label(field.label)
            name.setToolTip(tip(field.help))
            name.setFixedWidth(_LABEL_WIDTH)
            form.addRow(name, editor)
            name.setMinimumHeight(editor.sizeHint().height())
            if isinstance(editor, RowsEditor):
                form.addRow(editor.summary)
            editor.edited.connect(partial(self._read, editor))

    def _read(self, editor: Editor) -> None:
        value = editor.entry()
        self._values[editor.field.name] = value
        self.edited.emit(editor.field.name, value)

    def _unfold(self, unfolded: bool) -> None:
        self._fill_advanced()
        self._advanced.setVisible(unfolded)
        self.toggle.setIcon(theme.icon("down" if unfolded else "right"))
