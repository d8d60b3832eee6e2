import pytest

from ctx_lsp.extract.dispatch import extract
from ctx_lsp.extract.formats import describe_file
from ctx_lsp.model.files import FileRecord
from ctx_lsp.store.tags import context_tags, value_tags


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ("# 支付超时（毫秒）\npayment_timeout_ms: 800", "payment_timeout_ms:800"),
        ("# in milliseconds\npaymentTimeoutMs: 800", "payment_timeout_ms:800"),
        ("# 单位：秒\ntimeout_seconds: 30", "timeout_seconds:30"),
        ("# 单位：秒\ntimeout: 30", "timeout_s:30"),
        ("timeout: 30 seconds", "timeout_s:30"),
        ("timeout: 500毫秒", "timeout_ms:500"),
        ("pulse: 20 usec", "pulse_us:20"),
        ("retries: 3次", "retries:3"),
        ("speed: 9600 baud", "speed_baud:9600"),
    ],
)
def test_a_unit_has_one_spelling_and_stands_once(text, tag):
    facts = extract("yaml", text)
    stored = value_tags(FileRecord(describe_file("a.yaml", text), text, facts))
    assert context_tags(facts.regions[1], stored[1])[-1] == tag
