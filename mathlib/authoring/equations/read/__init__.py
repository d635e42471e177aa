"""LaTeX as tokens, a formula as statements, and a parser that `notation` teaches each construct."""
