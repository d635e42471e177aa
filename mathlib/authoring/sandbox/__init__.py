"""All of the checker that goes to the reader's browser. It needs only NumPy and the standard library."""
