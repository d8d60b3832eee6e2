"""The members of an enumeration or of a union of literals, by the name of the type."""

import re

from ctx_lsp.model.files import FileInfo
from ctx_lsp.store import symbols
from ctx_lsp.store.key_names import LIVE_PURPOSES
from ctx_lsp.store.postings import file_of
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot

_MAX_NAMESAKES = 8
_QUOTED = re.compile(r"""["']([^"'\n]*)["']""")
_NOT_A_MEMBER = re.compile(r"""(?s)//[^\n]*|/\*.*?\*/|@\w+|\((?:"[^"\n]*"|[^()]|\([^()]*+\))*+\)""")
_PYTHON_MEMBER = re.compile(r"""^[ \t]+([A-Za-z]\w*) = (?:["']([^"'\n]*)["']|(-?\d+)|(.+))""", re.MULTILINE)
_READS_OTHER_SPELLINGS = re.compile(r"_missing_|@JsonCreator|@JsonValue|rename =|alias =|\[Flags\]|EnumMember")


@remembered
def members_of_type(snapshot: Snapshot, file: FileInfo, name: str) -> tuple[str, ...]:
    """As config spells them. Empty for any other type, and where several types have that name."""
    if own := _members(snapshot.text(file.path), name, file.format):
        return own
    ids = {file_of(symbol.id) for symbol in symbols.named(snapshot, symbols.name_of(name), _MAX_NAMESAKES)}
    others = [
        each for each in snapshot.files_by_ids(ids) if each.format == file.format and each.purpose in LIVE_PURPOSES
    ]
    declaring = [each for each in others if any(region.name == name for region in snapshot.regions(each.path))]
    return _members(snapshot.text(declaring[0].path), name, file.format) if len(declaring) == 1 else ()


def _members(text: str, name: str, language: str) -> tuple[str, ...]:
    name = re.escape(name)
    if found := re.search(rf"\b{name}(?:: \w+)? = (?:Literal\[|\[(?=[^\]]*\] as const))([^\]]*)\]", text):
        return tuple(_QUOTED.findall(found[1]))
    if language == "python":
        found = re.search(rf"(?m)^( *)class {name}\([\w., ]*(?:Enum|Choices)\):.*((?:\n(?:\1[ \t].*)?$)*)", text)
        return _python_members(found[0]) if found else ()
    found = re.search(rf"\benum (?:class )?{name}\b[^{{;]*\{{(?s:(.*?))(?:;|\n[ \t]*\}}|\}}\s*\n)", text)
    if found is None or _READS_OTHER_SPELLINGS.search(text):
        return ()
    members = [each.strip() for each in _NOT_A_MEMBER.sub("", found[1]).split(",") if each.strip()]
    spelled = [re.fullmatch(r"""(\w+)(?:\s*=\s*(?:["']([^"']*)["']|\w+))?""", member) for member in members]
    return tuple(each[2] or each[1] for each in spelled if each) if all(spelled) else ()


def _python_members(declaration: str) -> tuple[str, ...]:
    found = _PYTHON_MEMBER.findall(re.split(r"\n\s+(?:def |@)", declaration)[0])
    is_named = "StrEnum" in declaration.partition("\n")[0]
    if _READS_OTHER_SPELLINGS.search(declaration) or any(other and not is_named for *_, other in found):
        return ()
    return tuple(name.lower() if other else text or number for name, text, number, other in found)
