"""What kind of thing a formula says, decided once and before any test, and the test for each kind.

`sentences` finds the cases in the prose, and `classify` sorts the rest. A kind is never changed because
a test has failed.
"""

import mathlib.authoring.equations.notation  # noqa: F401 - teaches the parser
