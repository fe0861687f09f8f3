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
        self._fold = fold
        self.editors = {
            field.name: (RowsEditor if is_table(field) else editor_for)(field, series)
            for field in fields
        }
        self._values: dict[str, Any] = {}
        self.problem = label(role="error")
        self.toggle = tool("right", fold, "Settings that are seldom needed")
        self.toggle.setCheckable(True)
        self.toggle.toggled.connect(self._unfold)
        self._advanced = self._section([e for e in self.editors.values() if e.field.advanced])
        basic = self._section([e for e in self.editors.values() if not e.field.advanced])
        layout = column(basic, self.toggle, self._advanced, None, on=self)
        layout.setAlignment(self.toggle, Qt.AlignmentFlag.AlignLeft)
        layout.insertWidget(0, self.problem)
        self._advanced.hide()
        self.show_changes({})

    def show_changes(self, changes: Mapping[str, Any]) -> None:
        """Show these values, and the default of every other field."""
        for name, editor in self.editors.items():
            value = changes.get(name, editor.field.default)
            if name not in self._values or value != self._values[name]:
                self._values[name] = value
                if not isinstance(value, TourCastError):
                    editor.set_value(value)
        problems = [str(value) for value in changes.values() if isinstance(value, TourCastError)]
        self.problem.setText("\n".join(problems))
        self.problem.setVisible(bool(problems))
        hidden = sum(self.editors[name].field.advanced for name in changes)
        self.toggle.setText(f"{self._fold} ({hidden} changed)" if hidden else self._fold)

    def _section(self, editors: Sequence[Editor]) -> QWidget:
        section = QWidget()
        form = QFormLayout(section)
        form.setContentsMargins(0, 0, 2, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for editor in editors:
            name = label(editor.field.label)
            name.setToolTip(tip(editor.field.help))
            name.setFixedWidth(_LABEL_WIDTH)
            name.setMinimumHeight(editor.sizeHint().height())
            form.addRow(name, editor)
            if isinstance(editor, RowsEditor):
                form.addRow(editor.summary)
            editor.edited.connect(partial(self._read, editor))
        return section

    def _read(self, editor: Editor) -> None:
        value = editor.entry()
        self._values[editor.field.name] = value
        self.edited.emit(editor.field.name, value)

    def _unfold(self, unfolded: bool) -> None:
        self._advanced.setVisible(unfolded)
        self.toggle.setIcon(theme.icon("down" if unfolded else "right"))
