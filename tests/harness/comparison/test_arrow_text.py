"""pandas keeps text in Arrow's arrays wherever pyarrow is installed."""

import pandas as pd
import pytest

from port.harness import compare


@pytest.mark.parametrize("storage", ["pyarrow", "python"])
@pytest.mark.parametrize(("last", "agrees"), [("c", True), ("C", False), (None, False)])
def test_one_changed_word_differs(storage, last, agrees):
    r = pd.Series(["a", None, "c"], dtype="string[pyarrow]")
    assert compare(r, pd.Series(["a", None, last], dtype=pd.StringDtype(storage))).ok == agrees
