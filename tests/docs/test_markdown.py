import pytest

from ctx_lsp.extract.dispatch import extract
from ctx_lsp.model.facts import Form
from tests.docs.reading import documented, read, sections


def test_sections_nest_and_skip_code_comments_and_front_matter():
    text = """
        ---
        title: Guide
        ---
        # The *UART* [driver](x.md) {#uart}

        ```sh
        # no heading
        ```
        <!--
        # nor this
        -->
        Timeouts
        --------
        Text.

        ##超时 ##
        # Other
        """
    assert sections("markdown", text) == [
        ("The UART driver", 4, 16),
        ("Timeouts", 12, 14),
        ("超时", 16, 16),
        ("Other", 17, 17),
    ]


def test_each_section_keeps_its_own_mentions():
    facts = read("markdown", "# A\n`max_size` and max_size\n# B\nAgain `max_size`, in [this](../b.md).\n")
    assert [each[:3] for each in facts.references] == [
        ("mention", "max_size", 2),
        ("mention", "max_size", 4),
        ("path", "../b.md", 4),
    ]


def test_a_claim_has_its_headings_and_its_sentence():
    text = "# Shop\n## Cache\n### `ttl`\nIts **life**. Defaults to `60`.\n### `max_size`\nA *soft* cap. Rarely met."
    assert [(claim.name, claim.qualifiers, claim.note) for claim in read("markdown", text).claims] == [
        ("ttl", ("Shop", "Cache"), "Defaults to 60."),
        ("max_size", ("Shop", "Cache"), "A soft cap."),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#### [`SHOP_PORT=<int>`](#p) {#p}\n\n: Where to listen.\n\n    Defaults to 80.", ["SHOP_PORT=80"]),
        ("### 3.2 pay.wait - 支付超时\n\n> 适用于 2.0\n\n默认值为60，单位为秒。", ["pay.wait=60 秒"]),
        ("## `a_b`\nText.\n## `c_d`\n- **Type:** `int`\n- **Default:** `4`", ["a_b", "c_d=4"]),
        ("- `mqtt://example.org`: over TCP\n- `a_b`: the rest", ["a_b"]),
        ("## user\nWho runs it.\n\nDefault: nobody", ["user=nobody"]),
        ("## `a_b`\nText.\n### Default\n```yaml\na_b: 7\n```\n### Example\nDefault: 9", ["a_b=7"]),
        ("## `a_b`\nText.\n\nDefault:\n\n`12`", ["a_b=12"]),
        ("## `a_b`\n```\nType:     bool\nDefault:  false\n```", ["a_b=false"]),
        (
            "## Listen port\n**Environment variable**: `APP_PORT`\n**Flag**: `--port`\n**Default**: 80",
            ["APP_PORT|port=80"],
        ),
        ("## Max open files\nDefault: 64", ["Max open files=64~"]),
        ("## Port (`server.port`)\nDefaults to 80.", ["server.port=80"]),
        ("## `mode`\nOne of:\n\n- `fast`: no checks\n- `safe` (default): all checks", ["mode=safe"]),
        (
            "## `pool`\nA table.\n\n- `size`: how many. Default: 4\n- `max_idle` - default 2",
            ["pool", "size=4", "max_idle=2"],
        ),
        ("## `a_b`\nText.\n\nUse `c_d` to tune the rest. The default is 9.", ["a_b"]),
        ("## `a_b`\nText.\n\n`c_d` bounds the rest. The default is 9.", ["a_b"]),
        ("## `a_b`\nBounded by a pool, and `c_d` defaults to 9.", ["a_b", "c_d=9~"]),
        ("## `a_b`\nText.\n\n## How to upgrade\nThe default is 9.", ["a_b"]),
        ("## `a_b`\nText.\n\nThe default is 1.\n\nOn Windows the default is 2.", ["a_b=1?", "a_b=2?"]),
        ("## `min_size`, `max_size`\nThe default is 1.", ["min_size", "max_size"]),
        ("## WebDAV\nSet `DAV_MODE` to `READ_ONLY` to stop writes. The default is `ALL`.", ["WebDAV", "DAV_MODE=ALL~"]),
        (
            "&#9203;``idleWait``<br/>\nThe number of milliseconds to idle.\n*Default: 300*",
            ["idleWait=300 milliseconds"],
        ),
        ("**retry_limit**\n\nHow often.\n\nDefault: 3\n\n**retry_wait**\n\nHow long.", ["retry_limit=3", "retry_wait"]),
        ("`a_b`: first, default 1\n`c_d`: second, default 2", ["a_b=1", "c_d=2"]),
        ("timeout\n: How long, in seconds. Default is 5.", ["timeout=5 seconds"]),
        ("* `-p, --port <n>` - Where to listen (default: 80)", ["port|p=80"]),
        ("* `--color / --no-color` - Paint. **Default:** *True*.", ["color=True"]),
        ("1. `SYNC_WAIT`：同步间隔，单位为秒，默认为 `600`。\n   + 例子：默认为 5", ["SYNC_WAIT=600 秒"]),
        ("- MAX\\_SIZE: the cap (default 5)", ["MAX_SIZE=5"]),
        (
            "- _tickCount_ :\n  (Java system property: **app.tickCount**)\n  The default is 9.",
            ["tickCount|app.tickCount=9"],
        ),
        ('- `address` `(string: "localhost")` - Where to listen.', ['address="localhost"']),
        ("- `a_b`\n  - Does a thing.\n  - Default: `3`\n- `c_d`\n  - Does another.", ["a_b=3", "c_d"]),
        ("- `HTTP_PORT`: **3000**: Where to listen.\n- `config.yaml`: Read at start.", ["HTTP_PORT=3000"]),
        ("```{confval} a_b\n:default: 3\n\nText.\n```", ["a_b=3"]),
        ("<dl><dt><code>a_b</code></dt><dd>Text. Default: 3</dd></dl>", ["a_b=3"]),
        ("修改 `page.limit` 配置项来调整上限，默认为200", ["page.limit=200~"]),
        ("The default is 5, which you can change with `retry_limit`.", ["retry_limit=5~"]),
        ("Tune `a_b` and `c_d`. The default is 5.", []),
        ("When `debug_mode` is on, the default is 5.", []),
    ],
)
def test_styles_of_reference(text, expected):
    assert documented("markdown", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("| Name | Default | Example |\n|---|---|---|\n| `A_B` | 3000 | 8080 |\n| `C_D` | - | 1 |", ["A_B=3000"]),
        ("序号 | 参数名 | 默认值 | 单位 | 说明\n-|-|-|-|-\n1 | wait | 30 | 秒 | 等待", ["wait=30 秒"]),
        ("| Key | Default |\n|-|-|\n| `log.json` | true |\n| a_b<sup>1</sup> | 2 |", ["log.json=true", "a_b=2"]),
        ("| Flag | Env | Default |\n|-|-|-|\n| `--port` | `APP_PORT` | `80` |", ["port|APP_PORT=80"]),
        ("| Key | Type | Default | Notes |\n|-|-|-|-|\n| a_b | `int | str` | 5 | x |", ["a_b=5"]),
        ("| Key | Type | Description |\n|-|-|-|\n| a_b | int | Default 10. How many |", ["a_b=10"]),
        ("| Key | Default | Description |\n|-|-|-|\n| a_b | 2048 | In bytes (defaults to 2 KB) |", ["a_b=2048 bytes"]),
        ("| Key | Default | Description |\n|-|-|-|\n| a_b | CPU count | Old default: 2 |", ["a_b"]),
        ("| Key | Default |\n|-|-|\n| a_b | db:/var/a;create=true |", ["a_b=db:/var/a;create=true"]),
        ("| Key | Old default | New default |\n|-|-|-|\n| a_b | 1 | 2 |", ["a_b=2"]),
        ("| Key | Default on Linux | Default on macOS |\n|-|-|-|\n| a_b | 1 | 2 |", ["a_b=1?", "a_b=2?"]),
        ("| Parameter | Description |\n|-|-|\n| max_gap | How far to look (5.0 m) |", ["max_gap=5.0~"]),
        ("## `a_b`\n| | |\n|-|-|\n| Type | int |\n| Default | `4` |\n| Env | `APP_AB` |", ["a_b|APP_AB=4"]),
        ("## `a_b`\n| Type | Default |\n|-|-|\n| int | 4 |", ["a_b=4"]),
        ("<table><tr><th>Name<th>Default<tr><td><code>a_b</code></td><td>4</td></tr></table>", ["a_b=4"]),
    ],
)
def test_tables(text, expected):
    assert documented("markdown", text) == expected


def test_fences_hold_examples_and_annotated_settings():
    text = """
        ```yaml
        pool:
          # How many. Default: 4
          size: 16
          max_idle: 2  # defaults to 1
        ```
        ```
        SHOP_PORT=5000 python app.py
        I (82) wifi: buffer size: 1700
        result = 5
          -w, --wait duration   time to wait
                                (default 5s)
        ```
        """
    claims = read("markdown", text).claims
    assert [(each.name, each.value) for each in claims if each.form == Form.EXAMPLE] == [
        ("max_idle", "2"),
        ("SHOP_PORT", "5000"),
    ]
    assert documented("markdown", text) == ["size=4~", "max_idle=1~", "wait|w=5s"]
    assert claims[0].qualifiers == ("pool",)


def test_a_default_far_below_is_not_taken():
    assert documented("markdown", "## `a_b`\n" + "Text.\n\n" * 30 + "The default is 5.") == ["a_b"]


def test_an_open_fence_that_hides_headings_is_a_problem():
    facts = extract("markdown", "# A\n\n```sh\nrun\n\n## B\n")
    assert facts.problems == ("line 3: this code fence is never closed; the rest was read as code",)
    assert facts.regions[1].name == "A"


def test_html_headings_and_an_open_table_hide_nothing():
    text = '<h1 align="center">Shop</h1>\n\n<table><tr><td>half typed\n\n## Ports\n<!-- open\n## Hosts\n'
    assert [name for name, _, _ in sections("markdown", text)] == ["Shop", "Ports", "Hosts"]
