import pytest

from ctx_lsp.model.facts import Trait
from tests.config.reading import Read


@pytest.mark.parametrize(
    ("format", "comment"),
    [
        ("yaml", "# Note: keep"),
        ("yaml", "# see: docs"),
        ("yaml", "# timeout: how long to wait"),
        ("yaml", "# ctx-lsp: ignore[hardcoded-value]"),
        ("yaml", "# https://example.org/a"),
        ("yaml", "# 超时: 3"),
        ("toml", "# 0 = disabled"),
        ("ini", "# true = on"),
        ("ini", "# See also max_size"),
        ("ini", "# max_size limits each message."),
        ("ini", "# Clients that wait for more than the\n# keepalive 2"),
        ("dotenv", "# Set MODE=fast for speed"),
        ("xml", "<!-- Use <b> for bold -->"),
    ],
)
def test_prose_is_no_setting(format, comment):
    assert Read(format, comment).facts.claims == ()


def test_a_spaced_setting_among_tight_ones_is_an_example():
    read = Read("ini", "# Waits.\n#\n# retry_wait 20\n#retry_wait 5\n#max_size 10\n#acl_file\n#mode fast\n")
    assert read.values("example") == [("retry_wait", "20")]
    assert read.values("commented") == [("retry_wait", "5"), ("max_size", "10"), ("acl_file", None), ("mode", "fast")]


def test_an_announced_setting_is_an_example():
    assert Read("toml", "# For example:\n# wait = 9\n").values("example") == [("wait", "9")]


def test_several_commented_values_are_alternatives():
    claims = Read("dotenv", "#STORE=s3\n#STORE=disk\n").facts.claims
    assert [claim.traits for claim in claims] == [Trait.CONDITIONAL] * 2


def test_a_sentence_that_names_another_key_is_about_that_key():
    read = Read("toml", "# The default value of ping_timeout is 90.\nping_interval = 10\nnet.pingTimeout = 60\n")
    assert read.values("documented") == [("net.pingTimeout", "90")]


def test_a_commented_twin_leaves_the_live_key_its_id_and_its_note():
    read = Read("ini", "# Where to listen\n#port = 80\nport = 8080\n")
    assert (read.regions("key"), read.claim("port").note) == ({"port": (3, 3)}, "Where to listen")


def test_a_licence_describes_no_key():
    assert Read("properties", "# Copyright 2020 Example\n# All rights kept\nport=80").claim("port").note == ""


def test_far_indented_lines_continue_a_trailing_comment():
    read = Read("ini", "#idle_wait = 0\t\t# in seconds;\n\t\t\t# defaults to 5\nport = 80\n")
    assert (read.values("documented"), read.claim("port").note) == ([("idle_wait", "5")], "")


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("yaml", "pod:\n  # limits:\n  #   cpu: 2\n  name: a\n"),
        ("yaml", "pod: {}\n  # limits:\n  #   cpu: 2\n"),
        ("toml", "[other]\n# [pod.limits]\n# cpu = 2\n"),
        ("ini", "pod {\n  # limits {\n  #   cpu = 2\n  # }\n}\n"),
    ],
)
def test_commented_keys_keep_their_commented_parents(format, text):
    assert Read(format, text).values("commented") == [("pod.limits.cpu", "2")]


def test_a_default_that_names_another_key_is_no_value():
    assert Read("properties", "pool.size=4\n# Defaults to pool.size if unset.\npool.max=8\n").values("documented") == []
