"""Reads and clicks the graph, which is a canvas and so has no elements to locate."""

from tests.ui.processes import wait_for


class GraphCanvas:
    def __init__(self, frame):
        self.canvas = frame.locator(".graph-canvas")
        self.reasons = frame.locator(".graph-reason")

    def read(self, expression, argument=None):
        return self.canvas.evaluate(f"({{_cyreg: {{cy}}}}, argument) => {expression}", argument)

    def files(self):
        return set(self.read("cy.nodes().map((node) => node.data('context').path)"))

    def conflict_colours(self):
        return set(self.read("cy.edges('.conflicting').map((edge) => edge.style('line-color'))"))

    def click_node_in(self, path, name=None):
        """A commit's path is None."""
        self.canvas.click(position=self._position(path, name))

    def reasons_at(self, path, name=None):
        self.canvas.hover(position=self._position(path, name))
        return self.reasons

    def _position(self, path, name):
        fits = "(context) => context.path === argument[0] && [null, context.name].includes(argument[1])"
        nodes = f"cy.nodes().filter((node) => ({fits})(node.data('context')))"
        wait_for(lambda: self.read(f"{nodes}.length", [path, name]))
        self.canvas.scroll_into_view_if_needed()
        self.read("void cy.fit()")
        return self.read(f"{nodes}[0].renderedPosition()", [path, name])
