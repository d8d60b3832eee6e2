"""Tells a file of tests by its text. Half of all code is tests, and less needs to be read of them."""

# A framework's own syntax is proof; a name is not, since a service may have a `test_connection`.
_SYNTAX = {
    "java": (b" @Test", b"\t@Test", b"@ParameterizedTest"),
    "csharp": (b"[Fact]", b"[Test]", b"[Theory]", b"[TestMethod]"),
    "go": (b"(t *testing.T)",),
    "c": (b"\nTEST(", b"\nTEST_CASE(", b"\nTEST_IMPL(", b"\nSTART_TEST("),
    "cpp": (b"\nTEST(", b"\nTEST_F(", b"\nTEST_P(", b"\nTEST_CASE("),
    **dict.fromkeys(("javascript", "typescript", "tsx"), (b"\ndescribe(", b"\ntest.describe(")),
}
_PYTHON_FRAMEWORKS = (b"import pytest", b"unittest", b"TestCase")
_MANY = 5


def holds_tests(language: str, source: bytes) -> bool:
    if language == "python":
        count = source.count(b"def test_")
        return count >= _MANY or (count > 0 and any(mark in source for mark in _PYTHON_FRAMEWORKS))
    return any(mark in source for mark in _SYNTAX.get(language, ()))
