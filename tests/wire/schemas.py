"""Makes the JSON Schemas from the shapes. After changing a shape, run `python -m tests.wire.schemas`."""

import json

import jsonschema
from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from ctx_lsp.model.resources import SCHEMA_DIR, schema_text
from ctx_lsp.wire import environment_shapes, shapes

DOCUMENTS = {
    "check": shapes.CheckJson,
    "environments": environment_shapes.EnvironmentsJson,
    "eval": shapes.EvaluationJson,
    "history": shapes.HistoryJson,
    "pack": shapes.PackJson,
    "related": shapes.SurroundingsJson,
    "search": shapes.SearchJson,
    "setting": shapes.SettingJson,
    "settings": shapes.SettingsJson,
    "status": shapes.StatusJson,
    "tune": shapes.TuningJson,
    "values": environment_shapes.ValuesJson,
}


class _WithoutFieldTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema):
        return False


def generated(name):
    adapter = TypeAdapter(DOCUMENTS[name] | None, config={"use_attribute_docstrings": True})
    definitions = adapter.json_schema(schema_generator=_WithoutFieldTitles)["$defs"]
    top = definitions.pop(DOCUMENTS[name].__name__)
    schema = {"$schema": GenerateJsonSchema.schema_dialect, **top, "title": name, "$defs": definitions}
    return json.dumps(schema, indent=2, ensure_ascii=False) + "\n"


def validated(name, document):
    """The published schemas leave room for new fields; here an undeclared field is an error."""
    schema = json.loads(schema_text(f"{name}.schema.json"))
    for shape in (schema, *schema.get("$defs", {}).values()):
        shape["additionalProperties"] = False
    jsonschema.validate(document, schema)
    return document


if __name__ == "__main__":
    for document_name in DOCUMENTS:
        (SCHEMA_DIR / f"{document_name}.schema.json").write_text(generated(document_name), "utf-8")
