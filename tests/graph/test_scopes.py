import pytest

from ctx_lsp.config import Config
from ctx_lsp.indexing.scopes import assign_scopes


@pytest.mark.parametrize(
    "marker", ["pyproject.toml", "package.json", "go.mod", "Cargo.toml", "pom.xml", "Api.csproj", "idf_component.yml"]
)
def test_a_marker_makes_its_folder_a_scope(marker):
    scopes = assign_scopes([f"shop/api/{marker}", "shop/api/src/deep/file", "shop/other"], Config())
    assert list(scopes.values()) == ["shop/api", "shop/api", ""]


def test_the_nearest_marker_wins_and_a_python_package_is_none():
    scopes = assign_scopes(["a/pom.xml", "a/b/pom.xml", "a/b/c/__init__.py", "a/d/e.java"], Config())
    assert (scopes["a/b/c/__init__.py"], scopes["a/d/e.java"]) == ("a/b", "a")


def test_a_build_file_marks_only_a_component():
    scopes = assign_scopes(["src/CMakeLists.txt", "components/uart/CMakeLists.txt"], Config())
    assert list(scopes.values()) == ["", "components/uart"]


def test_the_first_matching_name_in_the_settings_wins_over_markers():
    config = Config(scopes={"comm": ("src/comm/",), "firmware": ("src/",)})
    scopes = assign_scopes(["src/comm/go.mod", "src/main.c", "README.md"], config)
    assert list(scopes.values()) == ["comm", "firmware", ""]
