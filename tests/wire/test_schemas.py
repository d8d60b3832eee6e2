import json

import jsonschema
import pytest

from ctx_lsp.model.resources import schema_text
from tests.wire.schemas import DOCUMENTS, generated


@pytest.mark.parametrize("name", DOCUMENTS)
def test_the_published_schema_follows_the_shape(name):
    published = json.loads(schema_text(f"{name}.schema.json"))
    jsonschema.Draft202012Validator.check_schema(published)
    assert published == json.loads(generated(name)), "run `python -m tests.wire.schemas`"
