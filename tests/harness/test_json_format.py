import json

from hypothesis import given
from hypothesis import strategies as st

from port.harness.records.json_format import pieces

SINGLE = st.none() | st.booleans() | st.integers() | st.floats(-1e300, 1e300) | st.text()
DATA = st.recursive(SINGLE, lambda part: st.lists(part) | st.dictionaries(st.text(), part))


@given(DATA)
def test_a_record_is_written_as_indented_json(data):
    assert "".join(pieces(data)) == json.dumps(data, indent=1, ensure_ascii=False)
