"""The size and resolution of a chart's picture."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QFormLayout, QSpinBox, QWidget

from tourcast_core.errors import TourCastError
from tourcast_core.export import PictureSize
from tourcast_core.settings import fields_of
from tourcast_gui.text import label, number
from tourcast_gui.widgets.parts import row

_PRESETS = {
    "Landscape page": PictureSize(),
    "Slide, 16:9": PictureSize(width=25.4, height=14.29, dpi=192),
    "Across an A4 page": PictureSize(width=17, dpi=300),
    "Email": PictureSize(width=20.32, dpi=100),
}
_OWN = "Your own"


class PictureForm(QObject):
    """It adds its rows to a `form`, so that they line up with those above."""

    def __init__(self, form: QFormLayout, parent: QWidget) -> None:
        super().__init__(parent)
        self._form, self._first = form, form.rowCount()
        self.preset = QComboBox()
        self.preset.addItems([*_PRESETS, _OWN])
        self.wide, self.high = (QDoubleSpinBox(suffix=" cm", decimals=2) for _ in range(2))
        self.dpi, self.pixels = QSpinBox(suffix=" dpi"), label(role="muted")
        boxes: list[QDoubleSpinBox | QSpinBox] = [self.wide, self.high, self.dpi]
        for box, field in zip(boxes, fields_of(PictureSize), strict=True):
            # One step below the least stands for no value.
            box.setRange(int(field.minimum or 0) - field.optional, int(field.maximum or 0))
            box.setSpecialValueText(field.unset if field.optional else "")
            box.setAccessibleName(field.label)
            box.setToolTip(field.help)
            box.valueChanged.connect(self._describe)
        form.addRow("Si&ze", self.preset)
        form.addRow("", row(self.wide, label("by", wrap=False), self.high, self.dpi, None))
        form.addRow("", self.pixels)
        self.preset.textActivated.connect(self.choose)
        self.choose(self.preset.currentText())

    def offer(self, shown: bool) -> None:
        for place in range(self._first, self._form.rowCount()):
            self._form.setRowVisible(place, shown)

    def choose(self, preset: str) -> None:
        if size := _PRESETS.get(preset):
            self.wide.setValue(size.width)
            self.high.setValue(size.height or self.high.minimum())
            self.dpi.setValue(size.dpi)

    def count_pixels(self, counted: bool) -> None:
        self.dpi.setEnabled(counted)
        self._describe()

    def value(self) -> PictureSize:
        height = self.high.value() if self.high.value() > self.high.minimum() else None
        return PictureSize(width=self.wide.value(), height=height, dpi=self.dpi.value())

    def _describe(self) -> None:
        try:
            size = self.value()
        except TourCastError as problem:
            self.pixels.setText(str(problem))
            return
        self.preset.setCurrentText(next((k for k, one in _PRESETS.items() if one == size), _OWN))
        wide, high = (number(size.pixels(side or 0), 0) for side in (size.width, size.height))
        counted = f"{wide} by {high} pixels." if size.height else f"{wide} pixels wide."
        self.pixels.setText(counted if self.dpi.isEnabled() else "Sharp at any size.")
