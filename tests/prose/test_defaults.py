import pytest

from ctx_lsp.extract.prose.defaults import stated_defaults
from ctx_lsp.extract.prose.ownership import own_defaults
from ctx_lsp.model.facts import Form


def values(text):
    found = [each for each in stated_defaults(text) if each.form == Form.DOCUMENTED]
    assert all(text[each.start : each.end] == each.value for each in found)
    return [each.value + "?" * each.conditional for each in found]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Default: 5", "5"),
        ("**Default**: `-1`", "-1"),
        ("**Default:** *true*.", "true"),
        ("*Default: 45000 (45 seconds)*", "45000"),
        ("_Default: `fast`_", "fast"),
        ("_(Default: 12)_", "12"),
        ("Default value: ``'utf-8'``", "'utf-8'"),
        ("Default = None", "None"),
        ("Default: [1, 2, 3]", "[1, 2, 3]"),
        ("Default: `64 * 1024`", "64 * 1024"),
        ("Default: 24*3600 sec (1 day)", "24*3600 sec"),
        ("Defaults to 1 MiB.", "1 MiB"),
        ("Defaults to port 25.", "25"),
        ('Defaults to "../data/", relative to the working directory.', '"../data/"'),
        ("Defaults to true, which turns it on.", "true"),
        ("Defaults to 30 days, minimum of 1 day.", "30 days"),
        ("If unset, defaults to 10 seconds.", "10 seconds"),
        ("Defaults to 8 if not specified.", "8"),
        ("Default is 100 jobs.", "100"),
        ("Default is 127.0.0.1:8080.", "127.0.0.1:8080"),
        ("Default is round-robin.", "round-robin"),
        ("Default is http://localhost.", "http://localhost"),
        ("The default is 100,000.", "100,000"),
        ("The default is zero, meaning no limit.", "zero"),
        ("The default is one hour.", "one hour"),
        ("The default value is set to 32 MB.", "32 MB"),
        ("The largest value allowed, and default value, is\n65535.", "65535"),
        ("The default, if unset, is 7.", "7"),
        ("It has a default of 20.", "20"),
        ("Default 0.35. Top speed (m/s)", "0.35"),
        ("Default 2.5 m", "2.5"),
        ("how long to wait (default 5s)", "5s"),
        ('log level (default "info")', '"info"'),
        ("Port to use [default: 8080]", "8080"),
        ("Enabled by default.", "Enabled"),
        ("This option is off by default.", "off"),
        ("Size of a chunk, 8192 bytes by default.", "8192 bytes"),
        ("By default, this value is 7000.", "7000"),
        ("It is on by default with a value of 400.", "400"),
        ("One of `fast` (default), `safe`.", "fast"),
        ("Use 3 for quick runs; 9 is the default.", "9"),
        ("If ``True`` (the default), logs are kept.", "True"),
        ("If omitted, `30` is used.", "30"),
        ("If not set, it falls back to 16.", "16"),
        ("Defaults to <literal>4</literal>.", "4"),
        ("/** Defaults to {@code 250}. */", "250"),
        ('/// <summary>The default is <see langword="true"/>.</summary>', "true"),
        ("// Bounds each read. The default\n// value is 30.", "30"),
        (" * Retries.\n * Default: 3\n * Since: 2.0", "3"),
        ("# Default: off\n# Type: switch", "off"),
        ("/**\n * Inline limit.\n * @default 4096\n */", "4096"),
        (" * @defaultValue `'auto'`", "'auto'"),
        ("// Defaults to “false“.", "false"),
        ("If true, traffic is encrypted, default is false", "false"),
        ("默认为 60 秒，最小为 1 秒。", "60 秒"),
        ("默认值为60，单位为秒。", "60"),
        ("默认配置是128。", "128"),
        ("最大连接数（默认 100 个）", "100"),
        ("> 默认值：`false`", "false"),
        ("此功能默认关闭", "关闭"),
        ("该功能默认是关闭的，需要手动打开", "关闭"),
        ("缺省为 5。", "5"),
        ("默认是state。", "state"),
    ],
)
def test_wordings_give_the_value_as_written(text, value):
    assert values(text) == [value]


@pytest.mark.parametrize(
    "text",
    [
        "Defaults to the number of CPUs.",
        "Defaults to 2 times the pool size.",
        "Defaults to `2` * `workers`.",
        "Defaults to 10% of the memory.",
        "Defaults to the `cache_dir` setting.",
        "Default: same as `read_timeout`",
        "Default: `empty string`",
        "Default: no limit",
        "Default: not set",
        "Default: 1-10",
        "Default: `a`, `b` and `c`",
        "Default: GET, POST, PUT",
        "Default: queue.{host name}",
        "Default:\nType: int",
        "Default is empty.",
        "The default is sufficient.",
        "The default is ignored.",
        "The default is to use HTTPS (true).",
        "The default `Client` class retries.",
        "Change the default to 5 if calls are slow.",
        "It used to default to 5.",
        "Previously, the default was 5.",
        "Before version 2.0 the default is 5.",
        "It will default to 5 in a future release.",
        "For example, the default is 5.",
        "Not enabled by default.",
        "Calls fail by default unless `allow_calls` is set to true.",
        "Cached 7 days by default, set to 0 to turn that off.",
        "Run `tool --mode default 5` first.",
        "See /etc/default/app: 5 lines suffice.",
        '#[serde(rename = "port", default = "usual_port")]',
        "默认为当前目录",
        "默认为CPU核数的2倍",
        "默认为 10 万",
        "旧版本默认为 5",
    ],
)
def test_descriptions_and_other_times_give_no_value(text):
    assert values(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Default: `true` (`false` on Windows)", ["true?", "false?"]),
        ("Defaults to 443 if TLS is on, otherwise 80.", ["443?", "80?"]),
        ("Default: 4 for servers, 1 for clients", ["4?", "1?"]),
        ("Default: true (2.0+), false (1.x)", ["true?", "false?"]),
        ("On Windows, the default is 2.", ["2?"]),
        ("if running as a service it will default to 2", ["2?"]),
        ("Logs go nowhere, and if run as a service it will default to `none`.", ["none?"]),
        ("The default is 6 (64 seconds).", ["6"]),
        ("Default: 10.0 (10 seconds for each try)", ["10.0"]),
    ],
)
def test_alternatives_are_conditional(text, expected):
    assert values(text) == expected


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("Wait, in seconds. Default: 5", "seconds"),
        ("Wait (ms), default 5", "ms"),
        ("Default: `600` seconds", "seconds"),
        ("默认值为60，单位为秒。", "秒"),
        ("Size in bytes, sent in seconds. Default: 5", ""),
        ("Wait, in seconds. Default: 5 minutes", ""),
    ],
)
def test_a_unit_that_stands_apart(text, unit):
    assert [each.unit for each in stated_defaults(text)] == [unit]


def test_bounds_are_no_defaults():
    found = stated_defaults("The default is 50, and the minimum value is 10. 99 is the maximum.")
    assert [(each.value, each.form) for each in found] == [("50", "documented"), ("10", "bound"), ("99", "bound")]


def test_the_sentence_has_no_markup():
    [found] = stated_defaults("// Bounds reads. The **default** of\n// [`read_limit`](#x) is `3`. Raise it with care.")
    assert (found.sentence, found.subject) == ("The default of read_limit is 3.", "read_limit")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("retries", "The default of `retry_delay` is 3.", []),
        ("retries", "Each waits `retry_delay`, which defaults to 3.", []),
        ("retries", "The default port is 80.", []),
        ("expiry", "Memcached's default is 600, which is too short.", []),
        ("proxy_port", "The default port is 80.", ["80"]),
        ("log_format", "One of `json` or `text` (default: text).", ["text"]),
        ("publish", "Whether to send `map_frame` to `base_frame` (default true)", ["true"]),
        ("disable_cache", "Enabled by default.", []),
        ("cache_size", "Compression is enabled by default.", []),
        ("wait", "Default: 5\n\nThe default is 6.", ["5"]),
        ("wait", "默认值为60，单位为秒。可以调大，默认为60秒。", ["60"]),
    ],
)
def test_a_default_goes_to_its_own_key(name, text, expected):
    assert [each.value for each in own_defaults([name], stated_defaults(text))] == expected
