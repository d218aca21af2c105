"""Account for every result of an R script among the outputs of its port.

`matching` leads. `wholes` compares two values as objects, `numbers` finds single numbers wherever
the port shows them, and `verdict` reports.
"""
