"""Axes and marks, and the Vega-Lite that draws them."""
