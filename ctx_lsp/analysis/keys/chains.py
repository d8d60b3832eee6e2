"""JavaScript's reads by members, as `config.mail.host`, where the file loads a config file as `config`."""

import re
from functools import lru_cache

from ctx_lsp.analysis.keys.quoting import Quotes, Quoting
from ctx_lsp.model.facts import Claim, Form
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.key_names import LIVE_PURPOSES
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.positions import LineIndex

CHAIN_LANGUAGES = ("javascript", "typescript", "tsx")
SIGNS_OF_CHAINS = '"require config" OR "from config" OR NEAR(config json, 1) OR "settings json" OR NEAR(yaml config, 9)'
_FILE = r"""["'][\w./@~-]*?(?:config|settings)[\w./-]*?\.(?:json|ya?ml)["']"""
_LOADED = re.compile(
    rf"""\b(?:const|let|var)\ (\w++)\ =\ (?:require\((?:["']config["']|{_FILE})\)
      | (?:JSON|(?i:yaml))\.(?:parse|load|safeLoad)\([^\n;]*?{_FILE}[^\n;.]*\));?$
    | \bimport\ (?:\*\ as\ )?(\w++)\ from\ (?:["']config["']|{_FILE})""",
    re.VERBOSE | re.MULTILINE,
)
_NO_KEY = re.compile(r"\??\.(?:length|util)\b|\??\.\w++\s*+[(<]")


def chains_in(snapshot: Snapshot, file: FileInfo) -> list[tuple[Claim, str]]:
    """The last member of each, and its whole key."""
    if file.format not in CHAIN_LANGUAGES or file.purpose not in LIVE_PURPOSES:
        return []

    def chains() -> list[tuple[Claim, str]]:
        return _chains(snapshot.text(file.path), file.format)

    return chains() if snapshot.verdict(file.path, chains_in, lambda: bool(chains())) else []


@lru_cache(maxsize=32)
def _chains(text: str, language: str) -> list[tuple[Claim, str]]:
    may_load = '"config"' in text or "'config'" in text or re.search(r"""\.(?:json|ya?ml)["']""", text)
    roots = {found[1] or found[2] for found in _LOADED.finditer(text)} if may_load else ()
    if not roots:
        return []
    lines, quotes, chains = LineIndex(text), Quotes(text, language), {}
    pattern = rf"(?<![\w$.])(?:{'|'.join(sorted(roots))})((?:(?!{_NO_KEY.pattern})\??\.(\w++))++)(?!\s*+=[^=>])"
    for found in re.finditer(pattern, text):
        if quotes.at(found.start()) is Quoting.CODE:
            chains[Claim(found[2], Form.READ, lines.span(*found.span(2)))] = found[1].replace("?", "")[1:]
    return list(chains.items())
