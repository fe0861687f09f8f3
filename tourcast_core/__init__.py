"""TourCast's analyses, importers and exporters. Nothing here imports Qt."""

__version__ = "0.1.0"
