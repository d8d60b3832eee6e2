from ctx_lsp.analysis.graph.walk import whole_graph


def short(id):
    return id.removeprefix("mcp://local/")


def links_of(graph, *types):
    """Each link as `source -> target`."""
    return {f"{short(link.source)} -> {short(link.target)}" for link in graph.links if not types or link.type in types}


def all_links(snapshot, *types):
    return links_of(whole_graph(snapshot), *types)


def sql_links(snapshot, *types):
    rows = snapshot.connection.execute("SELECT source_id, target_id, type FROM context_links")
    return {f"{short(source)} -> {short(target)}" for source, target, type in rows if type in types}
