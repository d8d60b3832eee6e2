"""The files of schema/, which lie inside the package in a wheel and beside it in a checkout."""

from pathlib import Path

PACKAGE_DIR = Path(__file__).resolve().parents[1]
SCHEMA_DIR = PACKAGE_DIR / "schema" if (PACKAGE_DIR / "schema").is_dir() else PACKAGE_DIR.parent / "schema"


def schema_text(name: str) -> str:
    return (SCHEMA_DIR / name).read_text("utf-8")
