"""The polynomial through a function's values at Chebyshev's points. Its last coefficients are its error."""

import numpy as np
from numpy.polynomial import chebyshev

DEGREE = 16
NODES = np.sin(np.pi * np.arange(-DEGREE, DEGREE + 1, 2) / (2 * DEGREE))  # −1, 0 and 1 are among them
TO_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(NODES, DEGREE))
LAST = TO_COEFFICIENTS[-3:]  # several, as those of an even or odd function are zero in turn
AREAS = np.array([0 if k % 2 else 2 / (1 - k * k) for k in range(DEGREE + 1)]) @ TO_COEFFICIENTS
