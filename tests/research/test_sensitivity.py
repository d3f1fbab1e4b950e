import numpy as np
import pytest

from probo.research.functions import FUNCTIONS
from probo.research.sensitivity import Sensitivity, variants
from probo.research.tasks import from_function


def test_ad_sums_the_spread_of_the_variants_and_relative_ad_averages_1():
    paths = np.array([[5.0, 4, 1], [5, 2, 2], [6, 3, 2]])
    result = Sensitivity(["moved", "unmoved"], [], np.array([[paths, paths, 0 * paths, 2 * paths], [0 * paths] * 4]))
    assert result.ad.tolist() == [[4, 4, 0, 8], [0] * 4]
    assert result.relative_ad.tolist() == [[1, 1, 0, 2], [0] * 4]


def test_each_component_varies_alone_over_five_variants():
    forms, kernels, means, stretches = (list(c.values()) for c in variants(from_function(FUNCTIONS["booth-2d"]), 0))
    assert [v.mean for v in forms] == [0, "constant", "linear", "quadratic", "cubic"]
    assert len({v.kernel for v in kernels}) == 5
    # The mean of Booth's function over its domain is 407⅓.
    assert [v.mean for v in means] == pytest.approx(407.3 * np.array([-2, 0.8, 1, 1.2, 4]), rel=0.1)
    assert [v.lengthscales[0] / stretches[2].lengthscales[0] for v in stretches] == pytest.approx(
        [0.25, 0.8, 1, 1.2, 4]
    )
    assert {v.kernel for v in forms + means + stretches} == {"gaussian"}
    assert {v.mean for v in kernels + stretches} == {"constant"}
