import json

import pytest
from jsonschema import Draft202012Validator

from ctx_lsp.analysis.graph.export import descriptor
from ctx_lsp.analysis.graph.walk import neighbourhood, whole_graph
from ctx_lsp.analysis.related.queries import related_to
from ctx_lsp.api.status import status_report
from ctx_lsp.extract.dispatch import extract
from ctx_lsp.model.resources import schema_text
from ctx_lsp.text.ids import parse_context_id
from tests.graph.graph_support import all_links, links_of, sql_links
from tests.support import Project

SOUND = {"id": "REQ-1"}


def test_contexts_and_links(project):
    project.write("""
        //- app.py
        def charge(): pass
        //- check.sh
        //- 需求.context.json
        {"version": 1,
         "contexts": [
          {"id": "REQ-1", "name": "只扣一次", "tags": ["money"],
           "links": [{"type": "documents", "target": "./app.py#charge"}, {"type": "mentions", "target": "gone.py"}]},
          {"id": "REQ-2", "links": [{"type": "supersedes", "target": "REQ-1"}]}],
         "links": [{"source": "check.sh", "type": "tests", "target": "mcp://any/app.py", "reason": "smoke test"}]}
        """)
    snapshot = project.snapshot()
    expected = {
        "需求.context.json#REQ-1 -> app.py#charge",
        "需求.context.json#REQ-2 -> 需求.context.json#REQ-1",
        "check.sh -> app.py",
    }
    assert all_links(snapshot) == sql_links(snapshot, "documents", "supersedes", "tests", "mentions") == expected
    context = snapshot.context_by_id("mcp://local/需求.context.json#REQ-1")
    assert (context.name, context.line, context.end_line, context.tags) == ("只扣一次", 3, 4, ("money",))


def test_an_id_alone_names_its_context(project):
    related = related_to(project.copy_fixture("uart-firmware").snapshot(), "REQ-12")
    assert related.subject.id == "mcp://local/docs/requirements.context.json#REQ-12"
    assert "connect_uart" in [hit.context.name for hit in related.hits]


def test_a_commit_that_names_a_ticket_is_linked_to_it(project):
    project.write_file("t.context.json", json.dumps({"version": 1, "contexts": [SOUND]}))
    project.commit("Add tickets")
    hash = project.commit("完成REQ-1")
    graph = neighbourhood(project.snapshot(), "mcp://local/t.context.json#REQ-1")
    assert links_of(graph) == {f"/commit/{hash} -> t.context.json#REQ-1"}


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        ({"name": "x"}, "contexts[1]: 'id' is a required property"),
        ({"id": 7}, "contexts[1].id: 7 is not of type 'string'"),
        ({"id": "B", "titel": "x"}, "contexts[1]: Additional properties are not allowed ('titel'"),
        ({"id": "REQ-1"}, "id: 'REQ-1' is already used"),
        ("REQ-2", "contexts[1]: 'REQ-2' is not of type 'object'"),
    ],
)
def test_a_faulty_entry_names_its_field_and_costs_only_itself(entry, problem):
    facts = extract("descriptor", json.dumps({"version": 1, "contexts": [SOUND, entry]}, indent=1))
    assert [region.name for region in facts.regions[1:]] == ["REQ-1"]
    assert len(facts.problems) == 1 and problem in facts.problems[0]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('{"version": 1,\n"contexts": [,]}', "line 2: Expecting value"),
        ("[]", "a descriptor is an object"),
        ('{"version": 2}', "upgrade ctx-lsp"),
        ("{}", "'version' is a required property"),
        ('{"version": 1, "links": [{"source": "a", "type": "needs", "target": "b"}]}', "links[0].type: 'needs' is not"),
    ],
)
def test_an_unusable_descriptor_says_why(text, problem):
    facts = extract("descriptor", text)
    assert problem in facts.problems[0] and not facts.references


def test_status_names_the_file_of_a_fault(project):
    project.write_file("a.context.json", '{"version": 1, "contexts": [{}]}')
    assert "a.context.json" in repr(project.workspace().status())


def test_status_names_each_link_whose_end_is_missing_until_it_exists(project):
    workspace = project.write("""
        //- app.py
        def charge(): pass
        //- a.context.json
        {"version": 1, "contexts": [{"id": "REQ-1"}], "links": [
          {"source": "REQ-1", "type": "documents", "target": "app.py#charge"},
          {"source": "REQ-1", "type": "documents", "target": "app.py#refund"},
          {"source": "REQ-2", "type": "documents", "target": "app.py"}]}
        """).workspace()
    assert [problem["message"] for problem in status_report(workspace)["damaged"]] == [
        "line 3: target: app.py has no context 'refund'; the link was left out",
        "line 4: source: 'REQ-2' is neither an indexed file nor an id of this file; the link was left out",
    ]
    project.write_file("app.py", "def charge(): pass\ndef refund(): pass\n")
    workspace.refresh()
    assert len(status_report(workspace)["damaged"]) == 1


def test_an_export_can_be_read_back(project, tmp_path):
    project.copy_fixture("uart-firmware").commit()
    graph = whole_graph(project.snapshot())
    exported = descriptor(graph)
    Draft202012Validator(json.loads(schema_text("descriptor.schema.json"))).validate(exported)
    with Project(tmp_path / "other") as other:
        other.write_file("graph.context.json", json.dumps(exported, indent=1, ensure_ascii=False))
        again = whole_graph(other.snapshot())

    def original(id):
        return parse_context_id(id)[1]

    assert len(graph.links) > 20
    assert {(original(each.source), original(each.target), each.type, each.reason) for each in again.links} == {
        (each.source, each.target, each.type, each.reason) for each in graph.links
    }
    assert {(original(each.id), each.type, each.tags) for each in again.contexts[1:]} == {
        (each.id, each.type, each.tags) for each in graph.contexts
    }
