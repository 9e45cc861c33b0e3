"""The array types of this package. An item is its document's permanent key."""

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.int64]
Codes = NDArray[np.int32]
Scores = NDArray[np.float32]
Times = NDArray[np.float64]
Mask = NDArray[np.bool_]
