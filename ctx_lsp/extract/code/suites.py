"""Tells a file of tests by its text. Half of all code is tests, and less needs to be read of them."""

from ctx_lsp.model.languages import LANGUAGES

_PYTHON_FRAMEWORKS = (b"import pytest", b"unittest", b"TestCase")
_MANY = 5


def holds_tests(language: str, source: bytes) -> bool:
    if language == "python":
        count = source.count(b"def test_")
        return count >= _MANY or (count > 0 and any(mark in source for mark in _PYTHON_FRAMEWORKS))
    return any(mark.encode() in source for mark in LANGUAGES[language].test_marks)
