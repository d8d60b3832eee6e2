import pytest

from ctx_lsp.analysis.conflicts.queries import all_findings


@pytest.mark.parametrize(("reader", "severity"), [("web", "warning"), ("server", "information")])
def test_a_namesake_warns_only_in_a_package_that_spells_the_key(project, reader, severity):
    project.write(f"""
        //- server/package.json
        {{}}
        //- web/package.json
        {{}}
        //- web/defaults.ts
        export const DEFAULT_BEACON_RETRY_LIMIT = 4;
        //- {reader}/names.ts
        describe(all.HARBOR_BEACON_RETRY_LIMIT);
        //- README.md
        | Variable | Default |
        |---|---|
        | `HARBOR_BEACON_RETRY_LIMIT` | 9 |
        """)
    assert [finding.severity for finding in all_findings(project.snapshot())] == [severity]
