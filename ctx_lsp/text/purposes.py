"""What a file is for, judged by the conventions in its path."""

import re
from functools import lru_cache
from itertools import pairwise

from ctx_lsp.model.files import Purpose

# The first that matches decides, so a test's sample config is a test and a vendored test is vendored.
_FOLDERS = (
    (Purpose.VENDORED, r"_?vendor(?:ed|s)?|third[_-]?party|3rd[_-]?party|externals?|extern|deps|bower_components"),
    (Purpose.DATA, r"locales?|i18n|l10n|translations?|langs?|_*generated_*|dist|__snapshots__|migrations"),
    (
        Purpose.TEST,
        r"_*(?:(?:unit|integration|system|t|e2e|host|smoke)[_-]?)?tests?_*|.+[_.-](?:unit)?tests?|tests?[_-].+|testing"
        r"|utests?|ut"
        r"|test(?:code|data|resources|suites?|utils?|lib|cases|kit|fixtures|rig|helpers?|support|bed|apps?)"
        r"|e2e|_*(?:mocks?|fixtures?)_*|spec|cypress"
        r"|bench(?:es|marks?)?|.+[_.-]benchmarks?|fuzz(?:ing|ers?)?",
    ),
    (
        Purpose.HISTORY,
        r"changelogs?(?:\.d)?|changes|\.changeset|release[_-]?notes|releases|news(?:fragments)?|blog|_?posts"
        r"|versioned_docs|adrs?|rfcs?|proposals?|design[_-]docs|archived?",
    ),
    (
        Purpose.EXAMPLE,
        r"[_.]*(?:examples?|samples?|demos?)|.+[_.-](?:examples?|samples?|demos?)(?:\..+)?"
        r"|tutorials?|playground|docs?_src|.+\.dist",
    ),
    (
        Purpose.TOOLING,
        r"\.(?:github|gitlab|circleci|vscode|idea|devcontainer|mvn|husky|ci|cargo|config|yarn|buildkite|claude"
        r"|semaphore|azure-pipelines|travis|woodpecker|gitea|tekton|kokoro)|ci[_-]configs?",
    ),
)
_NAMES = (
    (
        Purpose.DATA,
        r".*\.(?:lock|po|pot|xlf|xliff|resx|har|map|svg|csv|tsv|snap|sarif|ipynb|geojson|jsonl|ndjson|pem|crt|golden)"
        r"|.*[.-]min\.(?:js|css)|.*[.-]bundle\.js|.*[-.]lock\.(?:json|ya?ml)|go\.(?:work\.)?sum|npm-shrinkwrap\.json"
        r"|.*(?:\.pb|\.pb\.gw|_pb2|_pb2_grpc|[._]generated|[._]gen|\.g|\.designer)\.\w+|zz_generated.*"
        r"|messages(?:_[a-z_]+)?\.properties|.*\.postman_\w+\.json",
    ),
    (
        Purpose.TEST,
        r"tests?[_-].*|.*[_.-](?:unit)?tests?\.[\w.]+|.*[._](?:spec|e2e-spec|mock|stories|cy)\.\w+|conftest\.py"
        r"|(?:vitest|jest)[.-]setup\.\w+|setuptests\.\w+"
        r"|tests?\.\w+|(?:.*_)?mock[_-].*|.*_utest[_.].*|.*\.(?:test|testing)",
    ),
    (
        Purpose.HISTORY,
        r"(?:change[_-]?log|changes|history|news|release[_ -]?notes|releases?|whats[_-]?new|upgrad(?:e|ing)"
        r"|migrat(?:ion|ing)|breaking[_-]changes)(?:[_. -].*)?\.(?:mdx?|rst|txt|adoc)|changelog|changes|news|history"
        r"|.*[_-](?:changelog|changes|migration(?:[_-]guide)?|upgrad(?:e|ing))\.(?:mdx?|rst)|v?\d+\.\d+[\w.-]*\.(?:mdx?|rst)",
    ),
    (
        Purpose.EXAMPLE,
        r"(?:.*[_.-])?(?:example|sample|demo)s?(?:[_.-].*)?|.*\.(?:template|tmpl|tpl|dist|j2|jinja2?)(?:\.\w+)?"
        r"|.*conf(?:ig)?_template\.h|.*\.(?:conf|cfg|ini)\.default",
    ),
    (
        Purpose.TOOLING,
        r"(?:package|composer|[jt]sconfig[\w.-]*|renovate|turbo|nx|lerna|biome|deno|angular|project)\.jsonc?"
        r"|(?:pyproject|cargo|_?ruff|rustfmt|clippy|deny|book|netlify|rust-toolchain)\.toml|(?:pom|package|ivy|build)\.xml"
        r"|(?:setup|tox|pytest|mypy)\.(?:cfg|ini)|(?:mkdocs|buf[\w.]*|codecov|crowdin|pnpm-workspace|appveyor)\.ya?ml|setup\.py"
        r"|\.(?!env)[\w.-]+|.*\.(?:csproj|props|targets|vcxproj)|gradle(?:-wrapper)?\.properties|(?:gradlew|mvnw)"
        r"|(?:eslint|jest|vite|vitest|webpack|rollup|babel|prettier|playwright|cypress|karma|tailwind|postcss"
        r"|docusaurus|tsup)\.conf(?:ig)?\.[\w.]+|(?:openapi|swagger)[\w.-]*\.(?:ya?ml|json)|(?:idf_component|chart|pubspec|library|manifest)\.(?:ya?ml|json)"
        r"|[\w-]*(?:codeformat|formatter|codestyle)[\w-]*\.xml|[\w.-]*doxy(?:file|gen)[\w.-]*\.(?:cfg|conf|in)"
        r"|(?:checkstyle|spotbugs|findbugs|pmd)[\w-]*\.xml",
    ),
    (
        Purpose.DEPLOYMENT,
        r"(?:.*\.)?(?:docker|container)file(?:[._-].*)?|(?:docker-)?compose(?:[._-].*)?\.(?:ya?ml|env)|.*\.service"
        r"|sdkconfig\.(?:ci|defaults).*|fly\.toml|render\.ya?ml|launchsettings\.json|prj.*\.conf|.*defconfig",
    ),
    (Purpose.DEFAULTS, r"(?:.*[_.-])?defaults?(?:[_.-].*)?\.\w+|\.env\.defaults?|reference\.conf|kconfig(?:\..*)?"),
)
DEPLOYMENT_FOLDER = re.compile(
    r"(?:^|/)(?:docker|\.docker|docker-compose|compose|deploy(?:ments?)?|k8s|kubernetes|helm|charts?|kustomize"
    r"|manifests|packaging|debian|snap|ansible|terraform)/|^contrib/"
)
_CODE_NAMED_AS_TEST = re.compile(r"Test[A-Z]\w*\.java|\w+(?:Tests?|IT|TestCase)\.(?:java|cs|cpp)")
_CONFIG_AMONG_DOCS = re.compile(r"(?i)(?:^|/)(?:docs?|website)/.*\.(?:ya?ml|toml|json|ini|conf|properties|env)$")
_SETS_UP_THE_DOCS = re.compile(r"(?:^|/)docs?/(?:[\w-]+/)*conf\.py(?:\.in)?$")
_WEB_LIBRARIES = re.compile(r"(?:^|/)(?:wwwroot|static|public|webapp)/(?:js/)?(?:libs?|plugins)(?:/|$)")
_PACKAGE_ROOT = re.compile(r"/(?:java|kotlin)/(?:com|org|io|net|cn)/.*")
# The support for a board is built into real firmware, wherever an SDK keeps it.
_ABOVE_BOARD_PORTS = re.compile(r"(?<![^/])(?:examples?|samples?)/(?=(?:platforms?|boards?|ports|bsp|targets)/)")
_OTHER_TEST_FOLDER = re.compile(r"(?<![^/])(?:t(?=/(?:unit|integration|smoke)\b)|features(?=/steps\b))|^t(?![^/])")
# A folder `Settings/` holds a screen's components, so only there does letter case count.
_CONFIG_MODULE = re.compile(
    r"(?:^|/)(?:(?:\w+_)?(?:config|settings?|defaults)|configuration|conf(?!\.py)|(?-i:config|settings)/\w+)"
    r"\.(?:py|[mc]?js|ts)$"
    r"|(?:conf(?:ig(?:uration)?)?|cfg|settings|defaults)\.h(?:pp)?$|(?:^|/)(?:config|settings)\.(?:rs|go)$",
    re.IGNORECASE,
)
_PROFILE = re.compile(
    r"(?<![a-z])(?:dev|devel|development|prod|production|stag(?:e|ing)|local|qa|uat|preview|sandbox|override|debug)(?![a-z])"
    r"|(?:^|/)(?:application|bootstrap|values)-[\w-]+\.\w+$|(?:^|/)(?:environments|envs|overlays|profiles)/"
)
_FOLDER_PATTERNS = [(purpose, re.compile(pattern)) for purpose, pattern in _FOLDERS]
_NAME_PATTERNS = [(purpose, re.compile(pattern)) for purpose, pattern in _NAMES]
_PRECEDENCE = [purpose for purpose, _ in _FOLDERS] + [Purpose.DEPLOYMENT, Purpose.DEFAULTS, Purpose.MAIN]


def purpose_of(path: str) -> Purpose:
    folder, _, name = path.rpartition("/")
    lower = name.lower()
    by_name = next((purpose for purpose, pattern in _NAME_PATTERNS if pattern.fullmatch(lower)), Purpose.MAIN)
    if _CODE_NAMED_AS_TEST.fullmatch(name):
        by_name = Purpose.TEST
    if _CONFIG_AMONG_DOCS.search(path):
        by_name = min(by_name, Purpose.EXAMPLE, key=_PRECEDENCE.index)
    if _SETS_UP_THE_DOCS.search(path):
        by_name = Purpose.TOOLING
    return min(by_name, _folder_purpose(folder), key=_PRECEDENCE.index)


@lru_cache(maxsize=4096)
def is_config_module(path: str) -> bool:
    """Whether a source file's constants are the configuration, as in `config.py` or `board_config.h`."""
    return bool(_CONFIG_MODULE.search(path))


@lru_cache(maxsize=4096)
def _folder_purpose(folder: str) -> Purpose:
    # A Java package such as com/example/demo says nothing about the purpose of its files.
    folder = _PACKAGE_ROOT.sub("", folder.lower())
    if _WEB_LIBRARIES.search(folder):
        return Purpose.VENDORED
    steps = _OTHER_TEST_FOLDER.sub("test", _ABOVE_BOARD_PORTS.sub("", folder)).split("/")
    # A folder above `src/main` is a module, which may well be called `dist` or `i18n`.
    in_module = steps[next((at for at, pair in enumerate(pairwise(steps)) if pair == ("src", "main")), 0) :]
    for purpose, pattern in _FOLDER_PATTERNS:
        if any(pattern.fullmatch(step) for step in (in_module if purpose is Purpose.DATA else steps)):
            return purpose
    return Purpose.DEPLOYMENT if DEPLOYMENT_FOLDER.search(folder + "/") else Purpose.MAIN


@lru_cache(maxsize=4096)
def is_profile(path: str) -> bool:
    """Whether a config file is for one environment among others, as `application-prod.yml` and `env/dev/` are."""
    return bool(_PROFILE.search(path.lower()))
