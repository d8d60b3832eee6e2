from ctx_lsp.extract.prose.mentions import MAX_MENTIONS, mentions


def test_names_in_code_spans_or_shaped_like_identifiers():
    text = "Call `open` or open_port(), e.g. with --dry-run.\nSee :setting:`RETRIES`, 配置pay.timeout.ms的值, PLC-358."
    assert [(each.target, each.line) for each in mentions(text, 10)] == [
        ("open", 10),
        ("open_port", 10),
        ("dry-run", 10),
        ("RETRIES", 11),
        ("pay.timeout.ms", 11),
        ("PLC-358", 11),
    ]


def test_words_values_and_addresses_are_no_mentions():
    assert mentions("A well-known HTTP API on GitHub, `true` in UTF-8: https://a.example/b_c.md?d_e=1#f_g, 1.2.3") == []


def test_files_are_paths():
    found = mentions("[Guide](../docs/guide.md#setup) and `src/uart.cpp:42`.")
    assert [each[:2] + each[3:] for each in found] == [("path", "../docs/guide.md", ""), ("path", "src/uart.cpp", "42")]


def test_a_name_counts_once_at_its_first_line():
    found = mentions("max_size_kb\nmax_size\n`max_size`")
    assert [(each.target, each.line) for each in found] == [("max_size_kb", 1), ("max_size", 2)]


def test_mentions_are_bounded():
    assert len(mentions(" ".join(f"name_{number}" for number in range(5000)))) == MAX_MENTIONS
