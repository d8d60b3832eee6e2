"""Contexts, and the answers made of them, as JSON."""

from collections.abc import Iterable

from ctx_lsp.model.contexts import Commit, Context, FileOverview, Graph, Hit, Link, Related, SearchResult, Version
from ctx_lsp.model.packs import Pack
from ctx_lsp.wire.settings import finding_json, setting_json
from ctx_lsp.wire.shapes import (
    CommitJson,
    ContextJson,
    GraphJson,
    HistoryJson,
    HitJson,
    LinkJson,
    OverviewJson,
    PackJson,
    RelatedJson,
    SearchJson,
)

SCORE_DIGITS = 4


def context_json(context: Context) -> ContextJson:
    return {
        "id": context.id,
        "type": str(context.type),
        "kind": str(context.kind),
        "name": context.name,
        "qualified_name": context.qualified_name,
        "path": context.path,
        "line": context.line,
        "name_line": context.name_span.line,
        "end_line": context.end_line,
        "version": context.version,
        "source_uri": context.path or "git:" + context.id.partition("#")[0].rpartition("/")[2],
        "scope": context.scope,
        "tags": list(context.tags),
    }


def hit_json(hit: Hit, explain: bool = False) -> HitJson:
    parts = hit.parts if explain else ()
    return {
        **context_json(hit.context),
        "score": round(hit.score, SCORE_DIGITS),
        "snippet": hit.snippet,
        "snippet_line": hit.snippet_line,
        "reason": hit.reason,
        "explanation": [{"name": name, "score": round(score, SCORE_DIGITS)} for name, score in parts],
    }


def _hits_json(hits: Iterable[Hit], explain: bool = False) -> list[HitJson]:
    return [hit_json(hit, explain) for hit in hits]


def search_json(result: SearchResult, explain: bool = False) -> SearchJson:
    return {"results": _hits_json(result.hits, explain), "truncated": result.truncated, "terms": list(result.terms)}


def related_json(related: Related) -> RelatedJson:
    return {
        "name": related.name,
        "subject": context_json(related.subject) if related.subject else None,
        "setting": setting_json(related.setting) if related.setting else None,
        "results": _hits_json(related.hits),
        "more_files": len(related.unlisted.paths),
        "more_files_exact": related.unlisted.is_exact,
        "more_reads": related.unlisted.has_reads,
    }


def overview_json(overview: FileOverview) -> OverviewJson:
    return {
        "subject": context_json(overview.subject),
        "settings": [{**setting_json(used.setting), "through": used.through} for used in overview.settings],
        "docs": _hits_json(overview.docs),
        "tests": _hits_json(overview.tests),
        "failures": _hits_json(overview.failures),
        "commits": _hits_json(overview.commits),
        "findings": [finding_json(finding) for finding in overview.findings],
    }


def link_json(link: Link) -> LinkJson:
    return {
        "source": link.source,
        "target": link.target,
        "type": str(link.type),
        "reason": link.reason,
        "conflicting": link.conflicting,
    }


def graph_json(graph: Graph) -> GraphJson:
    return {
        "root": graph.root,
        "contexts": [context_json(context) for context in graph.contexts],
        "links": [link_json(link) for link in graph.links],
        "truncated": graph.truncated,
    }


def commit_json(commit: Commit) -> CommitJson:
    return {"hash": commit.hash, "date": commit.date, "author": commit.author, "subject": commit.subject}


def history_json(versions: Iterable[Version]) -> HistoryJson:
    return {
        "versions": [
            {
                "id": version.id,
                "version": version.version,
                "commit": commit_json(version.commit) if version.commit else None,
                "text": version.text,
                "supersedes": version.supersedes,
            }
            for version in versions
        ]
    }


def pack_json(pack: Pack) -> PackJson:
    return {
        "question": pack.question,
        "budget": pack.budget,
        "tokens": pack.tokens,
        "passages": [
            {
                "id": passage.context.id,
                "type": str(passage.context.type),
                "name": passage.context.name,
                "path": passage.context.path,
                "line": passage.line,
                "end_line": passage.end_line,
                "reason": passage.reason,
                "text": passage.text,
            }
            for passage in pack.passages
        ],
        "findings": [finding_json(finding) for finding in pack.findings],
        "truncated": pack.truncated,
    }
