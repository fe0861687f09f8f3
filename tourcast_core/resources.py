"""Where the icons, samples and help pages are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def resource(*parts: str) -> Path:
    """A file under resources/, which a wheel carries inside this package."""
    bundled = _PACKAGE / "bundled"
    return (bundled if bundled.is_dir() else _PACKAGE.parent / "resources").joinpath(*parts)


def manual() -> Path:
    """The folder docs/, which a wheel carries among its resources."""
    return resource("docs") if resource("docs").is_dir() else _PACKAGE.parent / "docs"
