"""Results to plotly figures.

A figure is a plain dictionary, which ``plotly.graph_objects.Figure`` and ``plotly.io`` accept. Building
graph objects instead would cost 7 ms a figure, and a second to import.
"""
