import pytest

from ctx_lsp.extract.dispatch import extract

CASES = [
    ("python", "import a.b, c as d", [("a.b", ""), ("c", "")]),
    ("python", "from ..pay import (charge,  # money\n  refund as undo)", [("..pay", "charge refund")]),
    ("c", '#include <stdio.h>\n#include "comm/uart.h"', [("<stdio.h>", ""), ("comm/uart.h", "")]),
    ("java", "import a.b.C;\nimport static a.b.D.*;", [("a.b.C", ""), ("a.b.D.*", "")]),
    ("go", 'package p\nimport (\n"fmt"\nalias "a/b"\n)', [("fmt", ""), ("a/b", "")]),
    ("javascript", "import d, {b as c} from './b';\nconst x = require('x');", [("./b", "d b"), ("x", "")]),
    ("typescript", "export * from 'z';\nawait import('lazy');", [("z", "*"), ("lazy", "")]),
    ("rust", "use crate::a::{b, c as d};\nmod uart;", [("crate::a", "b c"), ("self::uart", "")]),
    ("csharp", "using System.IO;\nusing Short = A.B;", [("System.IO", ""), ("A.B", "")]),
    ("shell", '. ./lib.sh\nsource "$HOME/env.sh" quiet', [("./lib.sh", ""), ("$HOME/env.sh", "")]),
]


@pytest.mark.parametrize(("language", "text", "expected"), CASES)
def test_imports(language, text, expected):
    references = extract(language, text + "\n").references
    assert [(each.target, each.detail) for each in references if each.kind == "import"] == expected
