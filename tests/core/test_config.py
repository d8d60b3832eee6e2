from dataclasses import fields

import pytest

from ctx_lsp.config import Config, ConflictConfig, load_config, matches
from ctx_lsp.model.errors import UserError
from tests.support import REPOSITORY


def test_no_settings_are_needed(tmp_path):
    assert load_config(tmp_path) == Config()


def test_the_own_file_wins_and_may_be_saved_on_windows(tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.ctx-lsp]\nnamespace = "a"\n')
    assert load_config(tmp_path).namespace == "a"
    (tmp_path / ".ctx-lsp.toml").write_bytes(
        'namespace = "固件"\r\n[encodings]\r\n"old/" = "GBK"\r\n'.encode("utf-8-sig")
    )
    config = load_config(tmp_path)
    assert (config.namespace, config.encoding_of("old/a.c"), config.encoding_of("a.c")) == ("固件", "GBK", "utf-8-sig")


def test_a_broken_pyproject_that_does_not_configure_the_tool_is_passed_over(tmp_path):
    (tmp_path / "pyproject.toml").write_text("[project\n")
    assert load_config(tmp_path) == Config()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exlude = []", "unknown key exlude (expected exclude)"),
        ('exclude = "build"', "exclude must be a list"),
        ("max_commits = true", "max_commits must be a whole number"),
        ("[ranking]\nb = 2", "ranking.b must be a number from 0 to 1"),
        ('[encodings]\n"*.c" = "base64"', "encodings.*.c must be a text encoding"),
        ('[conflicts.severity]\nhardcoded-value = "loud"', "conflicts.severity.hardcoded-value must be one of"),
        ('[conflicts]\nsame = [["a"]]', "conflicts.same[0] must be a list of two or more names"),
        ("exclude = ?", "line 1"),
    ],
)
def test_a_mistake_is_named_with_file_and_key(tmp_path, text, message):
    (tmp_path / ".ctx-lsp.toml").write_text(text)
    with pytest.raises(UserError) as raised:
        load_config(tmp_path)
    assert str(raised.value).startswith(".ctx-lsp.toml: ")
    assert message in str(raised.value)


def test_the_reference_names_every_key_and_its_example_loads(tmp_path):
    page = (REPOSITORY / "docs/settings.md").read_text("utf-8")
    for key in [field.name for field in fields(Config)] + [
        f"conflicts.{field.name}" for field in fields(ConflictConfig)
    ]:
        assert f"`{key}" in page
    (tmp_path / ".ctx-lsp.toml").write_text(page.split("```toml\n")[1].split("```")[0], "utf-8")
    assert load_config(tmp_path).conflicts.same


@pytest.mark.parametrize(
    ("name", "text"),
    [(".ctx-lsp.TOML", ""), ("ctx-lsp.toml", ""), (".ctx_lsp.toml", ""), ("pyproject.toml", "[tool.ctx_lsp]\n")],
)
def test_settings_under_a_near_name_are_not_passed_over(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    if (tmp_path / ".ctx-lsp.toml").exists():
        pytest.skip("this file system ignores letter case")
    with pytest.raises(UserError, match="is not read"):
        load_config(tmp_path)


@pytest.mark.parametrize("pattern", ["./old/a.c", "old\\a.c", ".\\old\\", "old\\*.c"])
def test_a_pattern_may_be_written_as_a_path(pattern):
    assert (matches((pattern,), "old/a.c"), matches((pattern,), "new/a.c")) == (True, False)
