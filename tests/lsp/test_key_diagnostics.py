from tests.lsp.client import document


def test_a_misspelt_key_is_marked_at_both_ends_as_it_is_typed(project, connect):
    project.write('//- .env\nKILN_DELAY=4\n//- kiln.py\ndelay = os.environ["KILN_DELAY"]\n')
    client, variables = connect(), project.root / ".env"
    client.open(variables)
    client.change(variables, "KILN_DEALY=4\n")

    def marked():
        published = client.params_of("textDocument/publishDiagnostics")
        return {each["uri"].rpartition("/")[2]: each["diagnostics"][0] for each in published if each["diagnostics"]}

    client.wait_for(lambda: len(marked()) == 2)
    own, other = marked()[".env"], marked()["kiln.py"]
    assert (own["code"], own["range"]["end"]) == ("unread-key", {"line": 0, "character": 10})
    assert other["message"] == "KILN_DELAY is read here, but .env:1 sets KILN_DEALY"
    params = {"textDocument": document(variables), "range": own["range"], "context": {"diagnostics": [own]}}
    assert client.request("textDocument/codeAction", params)[0]["title"] == "Rename KILN_DEALY to KILN_DELAY in .env:1"
