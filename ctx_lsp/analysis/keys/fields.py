"""The fields of a settings class or schema, which take a key by their name alone, as pydantic's, zod's and serde's do.

They are read from the text on demand. Most have no default, so the index holds no claim of them.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ctx_lsp.model.facts import Claim, Form
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.key_names import LIVE_PURPOSES
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.positions import LineIndex

_ABOUT_SETTINGS = re.compile(r"(?i)conf|setting|(?<![a-z])env|option")
_CLASS = re.compile(r"^class (\w+)\(([^()]*)\):.*((?:\n(?:[ \t#].*)?$)*)", re.MULTILINE)
_ATTRIBUTE = r"^{}(?!model_config)([A-Za-z]\w*): *([\w\"'].*(?:\n{}[ \t)\]].*)*)"
_DOCSTRING = re.compile(r'(?s)""".*?"""')
_OPTION = r"""\b{}\s*=\s*["']([^"']*)["']"""
_ALIASES = re.compile(r"""\b(?:(?:validation_)?alias|env)\s*=\s*(?:AliasChoices\(([^()]*)\)|(["']\w+["']))""")
_SCHEMA_TOKEN = re.compile(
    r"""(?<![\w.])["']?(\w+)["']?:\s*(?:z|Joi)\s*\.(?:\s*(object)\b)?|//.*|"[^"\n]*"|'[^'\n]*'|([{}])"""
)
_DESTRUCTURED = re.compile(r"\{([^{}]{1,2000}+)\} = (?:process|import\.meta)\.env\b(?![.\[])")
_VARIABLE = re.compile(r"(?<=[{,])\s*+([A-Z][A-Z\d_]++)")
_DECORATED = re.compile(
    r"(?m)^[ \t]+@(?:Is[A-Z]|Min|Max).*\n[ \t]+(?:public |readonly )*([A-Z][A-Z\d_]++)[!?]?(?=:| =)"
)
_SERDE_STRUCT = re.compile(r"Deserialize[^\n{]*+\n(?:#.*\n)*+(?:pub\S* )?struct (\w+) \{([^{}]*+)\}")
_RUST_FIELD = re.compile(r"(?m)^(?:[ \t]*+#.*(rename|alias|flatten|skip).*\n)?[ \t]++(?:pub\S* )?(\w++):")
_MAX_DEPTH, _MAX_KEYS = 5, 2000


class Field(NamedTuple):
    claim: Claim
    """A read without a value, at the field's name."""
    keys: tuple[str, ...]
    """Its variables, and its dotted key from the root of its schema."""


def fields_in(snapshot: Snapshot, file: FileInfo) -> list[Field]:
    read = _READERS.get(file.format)
    if read is None or file.purpose not in LIVE_PURPOSES:
        return []
    is_about_settings = bool(_ABOUT_SETTINGS.search("/".join(file.path.split("/")[-2:])))

    def fields() -> list[Field]:
        return read(snapshot.text(file.path), is_about_settings)

    return fields() if snapshot.verdict(file.path, (Field, is_about_settings), lambda: bool(fields())) else []


class _Model(NamedTuple):
    bases: list[str]
    body: str
    attributes: list[tuple[str, int, str]]
    """The name, its offset, and what follows its colon."""


def _python_fields(text: str, is_about_settings: bool) -> list[Field]:
    return _pydantic_fields(text, is_about_settings) if "BaseSettings" in text or "BaseModel" in text else []


@lru_cache(maxsize=32)
def _pydantic_fields(text: str, is_about_settings: bool) -> list[Field]:
    plain = _DOCSTRING.sub(lambda found: re.sub(".", " ", found[0]), text)
    models = {found[1]: _model(plain, found) for found in _CLASS.finditer(plain)}
    keys: dict[tuple[str, int], list[str]] = defaultdict(list)
    inner = {word for model in models.values() for _, _, rest in model.attributes for word in re.findall(r"\w+", rest)}
    for name in models:
        line = list(_lineage(models, name))
        bases = {base for model in line for base in model.bases}
        is_root = name not in inner and (is_about_settings or _ABOUT_SETTINGS.search(name))
        if "BaseSettings" in bases or ("BaseModel" in bases and is_root):
            body = "".join(model.body for model in line)
            prefix, between = (re.search(_OPTION.format(each), body) for each in ("env_prefix", "env_nested_delimiter"))
            for place, steps, aliases in islice(_members(models, name, ()), _MAX_KEYS):
                keys[place].append(".".join(steps))
                if "BaseSettings" in bases and (between or len(steps) == 1):
                    variable = (prefix[1] if prefix else "") + (between[1] if between else "").join(steps)
                    keys[place] += [each.upper() for each in aliases or [variable]]
    lines = LineIndex(text)
    return [_field(lines, name, start, keys[name, start]) for name, start in sorted(keys, key=lambda place: place[1])]


def _model(text: str, found: re.Match[str]) -> _Model:
    indent = re.search(r"\n([ \t]+)\S", found[3])
    pattern = re.compile(_ATTRIBUTE.format(indent[1], indent[1]), re.MULTILINE) if indent else None
    attributes = [
        (each[1], each.start(1), each[2]) for each in (pattern.finditer(text, *found.span(3)) if pattern else ())
    ]
    bases = [base.strip().rpartition(".")[2] for base in found[2].split(",")]
    return _Model(bases, found[3] + found[2], [each for each in attributes if "ClassVar" not in each[2]])


def _lineage(models: dict[str, _Model], name: str) -> Iterator[_Model]:
    names = [name]
    for each in names:  # It grows meanwhile.
        yield models[each]
        names += [base for base in models[each].bases if base in models and base not in names]


def _members(
    models: dict[str, _Model], name: str, around: tuple[str, ...]
) -> Iterator[tuple[tuple[str, int], tuple[str, ...], list[str]]]:
    seen: set[str] = set()
    for member, start, rest in (each for model in _lineage(models, name) for each in model.attributes):
        if member in seen:
            continue
        seen.add(member)
        type = re.match(r"""(?:Optional\[)?["']?(\w*)""", rest)
        if type and type[1] in models and models[type[1]].attributes and len(around) < _MAX_DEPTH:
            yield from _members(models, type[1], (*around, member))
        else:
            aliases = [each for found in _ALIASES.findall(rest) for each in re.findall(r"\w+", "".join(found))]
            yield (member, start), (*around, member), [] if around else aliases


def _script_fields(text: str, is_about_settings: bool) -> list[Field]:
    takes_all_variables = (
        re.search(r"(?:process|meta)\.env\s*(?:[),;]|$)", text, re.MULTILINE) if ".env" in text else None
    )
    if not (is_about_settings or takes_all_variables):
        return []
    return (_schema_fields(text) if "z." in text or "Joi." in text else []) + _variable_fields(text)


@lru_cache(maxsize=32)
def _variable_fields(text: str) -> list[Field]:
    """Those that are taken out of `process.env` at once, and the decorated ones of a class."""
    taken = (name for each in _DESTRUCTURED.finditer(text) for name in _VARIABLE.finditer(text, *each.span(1)))
    names = [*taken, *_DECORATED.finditer(text)]
    lines = LineIndex(text if names else "")
    return [_field(lines, name[1], name.start(1), [name[1]]) for name in names]


def _serde_fields(text: str, is_about_settings: bool) -> list[Field]:
    structs = [each for each in _SERDE_STRUCT.finditer(text) if _ABOUT_SETTINGS.search(each[1]) or is_about_settings]
    # A renamed field has a read of its own in the index.
    names = [
        name
        for each in structs
        if "rename_all" not in each[0]
        for name in _RUST_FIELD.finditer(text, *each.span(2))
        if not name[1]
    ]
    lines = LineIndex(text if names else "")
    return [_field(lines, name[2], name.start(2), [name[2]]) for name in names]


@lru_cache(maxsize=32)
def _schema_fields(text: str) -> list[Field]:
    lines, fields, opening = LineIndex(text), [], ""
    around: list[str] = []
    for token in _SCHEMA_TOKEN.finditer(text):
        if token[3]:
            around, opening = [*around, opening] if token[3] == "{" else around[:-1], ""
        elif token[2]:
            opening = token[1]
        elif token[1]:
            steps = [token[1]] if token[1].isupper() else [*filter(None, around), token[1]]
            fields.append(_field(lines, token[1], token.start(1), [".".join(steps)]))
    return fields


def _field(lines: LineIndex, name: str, start: int, keys: list[str]) -> Field:
    return Field(Claim(name, Form.READ, lines.span(start, start + len(name))), tuple(dict.fromkeys(keys)))


_READERS = {"python": _python_fields, "rust": _serde_fields} | dict.fromkeys(
    ("javascript", "typescript", "tsx"), _script_fields
)
SCHEMA_LANGUAGES = tuple(_READERS)
