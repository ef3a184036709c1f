"""Results in, plotly figures and moving layers out."""
