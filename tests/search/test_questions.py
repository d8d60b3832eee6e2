import pytest

from ctx_lsp.analysis.graph.walk import neighbourhood
from ctx_lsp.analysis.search import dictionary
from ctx_lsp.analysis.search.engine import search
from ctx_lsp.config import load_config
from ctx_lsp.model.ranking import Ranking
from tests.support import Project

FILES = """
    //- shop.yaml
    billing:
      currency: CHF
      max_retries: 4
      discount: 0.1
    database:
      port: 5433
      pool_size: 12
    cache:
      port: 6380
    login_timeout: 45
    backup_interval: 3600
    # 仓库的名称
    depot: north
    //- board.h
    #define FAN_SPEED_RPM 900
    #define FAN_PIN 4
    //- login.py
    def login(user, token):
        return check_token(token) and login_user(user)

    def check_token(token):
        return not token.expired
    //- database.py
    def connect(pool):
        return pool.connection()
"""


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, Project(tmp_path_factory.mktemp("questions")) as project:
        patch.setenv("CTX_LSP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield project.write(FILES).snapshot()


@pytest.mark.parametrize(
    ("question", "setting"),
    [
        ("登录多久过期", "login_timeout"),
        ("How long until a login expires?", "login_timeout"),
        ("用什么货币？", "billing.currency"),
        ("用什麼貨幣", "billing.currency"),
        ("折扣是多少", "billing.discount"),
        ("连接池多大", "database.pool_size"),
        ("how big is the pool", "database.pool_size"),
        ("最多重试几次", "billing.max_retries"),
        ("多久备份一次", "backup_interval"),
        ("缓存用哪个端口", "cache.port"),
        ("which port does the database use?", "database.port"),
        ("仓库叫什么", "depot"),
        ("风扇转多快", "FAN_SPEED_RPM"),
    ],
)
def test_a_question_finds_its_setting(snapshot, question, setting):
    assert search(snapshot, question).hits[0].context.qualified_name == setting


def test_a_question_on_how_it_works_finds_code(snapshot):
    assert search(snapshot, "how is the login token checked?").hits[0].context.path == "login.py"


def test_known_words_leave_the_dictionary_shut(snapshot, monkeypatch):
    monkeypatch.delattr(dictionary, "words_in")
    assert search(snapshot, "登录超时是多少").hits[0].context.name == "login_timeout"


@pytest.fixture
def with_changelog(project):
    releases = "".join(f"## 1.{minor}\n\nFixed `drain_tank` again: drain the tank.\n\n" for minor in range(30, 0, -1))
    for number in range(6):
        project.write_file(f"use{number}.py", "def run():\n    drain_tank()\n    rest()\n")
    project.write_file("CHANGELOG.md", f"# Changes\n\n{releases}")
    return project.write("//- tank.py\ndef drain_tank(): ...\n").snapshot()


def test_a_changelog_leaves_room_in_the_results(with_changelog):
    paths = [hit.context.path for hit in search(with_changelog, "drain tank", limit=8).hits]
    assert paths.count("CHANGELOG.md") == 1
    assert len(search(with_changelog, "drain path:CHANGELOG.md").hits) == 10


def test_a_changelog_leaves_room_in_a_graph(with_changelog):
    graph = neighbourhood(with_changelog, "mcp://local/tank.py#drain_tank", 2)
    assert [each.name for each in graph.contexts if each.path == "CHANGELOG.md"] == ["1.30", "1.29"]
    assert graph.truncated


def test_ranking_keys_that_weigh_nothing_still_load(tmp_path):
    (tmp_path / ".ctx-lsp.toml").write_text("[ranking]\nword_pair = 0.6\npath_field = 2\nfolder = 3\n")
    assert load_config(tmp_path).ranking == Ranking(folder=3)


def test_a_string_among_markup_is_found_whole(project):
    units = "".join(f'<unit id="{number}"><target>Ventil {number} offen</target></unit>\n' for number in range(99))
    project.write_file("locales/de.xlf", units)
    assert [hit.snippet_line for hit in search(project.snapshot(), '"Ventil 91 offen"').hits] == [92]
