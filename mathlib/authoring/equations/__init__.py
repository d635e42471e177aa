"""Read the LaTeX that a reader sees, and test what it says with NumPy.

`read` turns LaTeX into nodes, whose classes stand in `notation`, one module to a family. `values` gives
them something to work on: numbers with an error estimate, at points of the symbols' domains. `claims`
decides once what kind of thing a formula says, and tests it in the way that the kind calls for.
"""
