"""Numbers and arrays with an error estimate, the points at which they are found, and the search for more."""
