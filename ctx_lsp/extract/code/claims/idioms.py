"""What libraries document of their calls: the rows of each language's `idioms.toml`, as users write `[[idioms]]`."""

import tomllib
from functools import cache

from ctx_lsp.config import Idiom
from ctx_lsp.model.languages import LANGUAGES, LANGUAGES_DIR


@cache
def idioms_of(language: str) -> dict[str, Idiom]:
    """By callee. A library may be imported under any name, so its rows give no receiver."""
    files = (LANGUAGES_DIR / folder / "idioms.toml" for folder in LANGUAGES[language].queries)
    rows = (row for file in files if file.exists() for row in tomllib.loads(file.read_text("utf-8"))["idioms"])
    idioms = (Idiom(**{name: str(value) for name, value in row.items()}) for row in rows)
    return {callee: idiom for idiom in idioms for callee in idiom.callees}
