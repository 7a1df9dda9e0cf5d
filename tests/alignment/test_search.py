import math

import numpy as np
import pytest

from hf_ancient.alignment.lattice import Edges
from hf_ancient.alignment.search import posteriors


def test_an_edge_has_the_probability_of_the_paths_through_it():
    # The paths weigh 2 * 3 by way of vertex 1, and 4 directly.
    edges = Edges(np.array([0, 0, 1]), np.array([1, 2, 2]), np.log([2, 4, 3]), np.zeros(3))
    chances, total = posteriors(edges, 3)
    assert chances == pytest.approx([0.6, 0.4, 0.6])
    assert total == pytest.approx(math.log(10))
