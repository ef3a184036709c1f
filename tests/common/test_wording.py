"""Numbers in sentences."""

import numpy as np
import pytest

from playground.common.wording import percent


@pytest.mark.parametrize(("right", "rows", "text"), [(154, 160, "96.3%"), (146, 160, "91.3%"), (1927, 2000, "96.4%")])
def test_a_half_goes_up_however_the_share_was_worked_out(right, rows, text):
    shares = right / rows, 1 - (rows - right) / rows, float(np.float32(right / rows))
    assert set(map(percent, shares)) == {text}
