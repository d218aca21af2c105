"""Compare a ggplot with a plotnine plot by what they draw.

session/ggplots.R and `plotnine_plots` describe each side's plots in the one form of `drawing`.
`marks` reduces a layer to the points, segments or boxes on the page, and `differences` holds two
drawings against each other.
"""
