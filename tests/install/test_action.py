"""The GitHub Action's script, in clones like those of actions/checkout, with a folder as the remote."""

import json
import re
import runpy

import pytest
import yaml

from tests.support import REPOSITORY, Project

ACTION = yaml.safe_load((REPOSITORY / "action.yml").read_text("utf-8"))
NO_COMMIT = "0" * 40
ON_GITHUB = {"repository": {"default_branch": "main"}}


def add_conflict(project, name):
    project.write_file(f"config/{name}.yaml", f"{name}_queue_depth: 300\n")
    project.write_file(f"{name}.py", f"{name.upper()}_QUEUE_DEPTH = 500\n")
    return project.commit(name)


@pytest.fixture(scope="module")
def remote(tmp_path_factory):
    """Each commit adds the conflict that it is named for. main: ancient, later. topic: ancient, first, second."""
    project = Project(tmp_path_factory.mktemp("remote"))
    project.commits = {"ancient": add_conflict(project, "ancient")}
    project.git("switch", "-c", "topic")
    project.commits |= {name: add_conflict(project, name) for name in ("first", "second")}
    project.git("switch", "main")
    project.commits["later"] = add_conflict(project, "later")
    project.git("switch", "--detach")
    project.git("merge", "topic", "-m", "Merge")
    project.git("update-ref", "refs/pull/1/merge", "HEAD")
    project.git("switch", "-c", "rebased", "topic")
    project.git("rebase", "main")
    return project


@pytest.fixture
def action(remote, project, tmp_path, monkeypatch, capfd):
    def run(ref, event, depth=1, has_remote=True, **inputs):
        """The status, the conflicts that were marked, and the output."""
        project.git("init")
        project.git("remote", "add", "origin", remote.root.as_uri())
        project.git("fetch", *([f"--depth={depth}"] if depth else []), "origin", f"{ref}:refs/checked-out")
        project.git("switch", "--detach", "refs/checked-out")
        if not has_remote:
            project.git("remote", "set-url", "origin", str(tmp_path / "gone"))
        (tmp_path / "event.json").write_text(json.dumps(ON_GITHUB | event))
        monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event.json"))
        monkeypatch.setenv("GITHUB_REF", ref)
        for name, declared in ACTION["inputs"].items():
            monkeypatch.setenv(f"INPUT_{name.upper()}", inputs.get(name, declared["default"]))
        monkeypatch.chdir(project.root)
        status = runpy.run_path(str(REPOSITORY / "clients/github/action.py"))["main"]()
        out = capfd.readouterr().out
        return status, set(re.findall(r"^::warning file=(\w+)\.py,line=1,", out, re.MULTILINE)), out

    return run


PULL_REQUEST = {"pull_request": {"base": {"ref": "main"}}}


def test_a_pull_request_needs_only_two_commits(action, project):
    assert action("refs/pull/1/merge", PULL_REQUEST)[:2] == (1, {"first", "second"})
    assert project.git("rev-list", "--count", "HEAD") == "1"


@pytest.mark.parametrize("depth", [1, 0])
def test_the_head_of_a_pull_request_is_compared_with_its_branch_point(action, project, depth):
    assert action("refs/heads/topic", PULL_REQUEST, depth)[:2] == (1, {"first", "second"})
    assert project.git("rev-parse", "--is-shallow-repository") == "false" or depth


def test_a_merge_queue(action, remote):
    event = {"merge_group": {"base_sha": remote.commits["later"]}}
    assert action("refs/heads/rebased", event)[:2] == (1, {"first", "second"})


@pytest.mark.parametrize(
    ("branch", "before", "forced", "marked"),
    [
        pytest.param("topic", "first", False, {"second"}, id="one commit"),
        pytest.param("topic", "ancient", False, {"first", "second"}, id="two commits"),
        pytest.param("topic", "second", False, set(), id="nothing new"),
        pytest.param("topic", NO_COMMIT, False, {"first", "second"}, id="a new branch"),
        pytest.param("main", NO_COMMIT, False, {"ancient", "later"}, id="a new repository"),
        pytest.param("rebased", "second", True, {"first", "second"}, id="after a rebase"),
        pytest.param("topic", "5" * 40, False, {"first", "second"}, id="the old head is gone"),
    ],
)
def test_a_push(action, remote, branch, before, forced, marked):
    event = {"before": remote.commits.get(before, before), "forced": forced}
    assert action(f"refs/heads/{branch}", event)[:2] == (int(bool(marked)), marked)


@pytest.mark.parametrize(("since", "marked"), [("main", {"first", "second"}), (" HEAD~1\n", {"second"})])
def test_a_chosen_revision_that_the_clone_lacks(action, since, marked):
    assert action("refs/heads/topic", {}, since=since)[:2] == (1, marked)


def test_a_remote_that_refuses_gives_the_remedy(action):
    status, marked, out = action("refs/pull/1/merge", PULL_REQUEST, has_remote=False)
    assert (status, marked) == (2, set()) and re.fullmatch(r"::error .*fetch-depth: 0.*\n", out)


@pytest.mark.parametrize("name", ACTION["inputs"])
@pytest.mark.parametrize("text", ["$(touch ran); `touch ran`", "--write-baseline=ran", "main:ran", "x\n::stop::"])
def test_inputs_stay_text(action, project, name, text):
    status, marked, out = action("refs/heads/main", {}, **{name: text})
    assert (status, marked) == (2, set())
    assert not (project.root / "ran").exists() and "ran" not in project.git("branch") and "\n::stop" not in out


def test_no_expression_is_pasted_into_a_script():
    (step,) = [step for step in ACTION["runs"]["steps"] if "run" in step]
    assert "${{" not in step["run"]
    assert all(step["env"][f"INPUT_{name.upper()}"] == f"${{{{ inputs.{name} }}}}" for name in ACTION["inputs"])
