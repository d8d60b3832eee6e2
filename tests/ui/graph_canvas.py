"""Reads and clicks the graph, which is a canvas and so has no elements to locate."""

from tests.ui.processes import wait_for


class GraphCanvas:
    def __init__(self, frame):
        self.canvas = frame.locator(".graph-canvas")

    def read(self, expression, argument=None):
        return self.canvas.evaluate(f"({{_cyreg: {{cy}}}}, argument) => {expression}", argument)

    def files(self):
        return set(self.read("cy.nodes().map((node) => node.data('context').path)"))

    def conflict_colours(self):
        return set(self.read("cy.edges('.conflicting').map((edge) => edge.style('line-color'))"))

    def click_node_in(self, path):
        wait_for(lambda: path in self.files())
        self.canvas.scroll_into_view_if_needed()
        self.read("void cy.fit()")
        node = "cy.nodes().filter((node) => node.data('context').path === argument)[0]"
        self.canvas.click(position=self.read(f"{node}.renderedPosition()", path))
