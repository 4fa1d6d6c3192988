"""Results in, Plotly figures and SVG drawings out."""
