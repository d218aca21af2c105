import pytest

from port.fidelity import PAIRS
from port.fidelity.pair import R_REFERENCE
from port.harness import Replayer


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair.name)
def test_against_live_r(r, pair):
    result = pair.check(r)
    assert result.ok, str(result)


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair.name)
def test_against_the_shipped_record(pair):
    result = pair.run(Replayer(pair.record, remedy="Run: ./run python -m port.fidelity"))
    assert result.ok, str(result)


def test_every_shipped_record_is_used():
    assert sorted(PAIRS[0].record.parent.iterdir()) == sorted(pair.record for pair in PAIRS)


@pytest.mark.parametrize("file", sorted(R_REFERENCE.glob("*.R")), ids=lambda file: file.name)
def test_sourcing_only_defines_functions(r, file):
    defines = (
        "function(e) identical(e[[1]], quote(`<-`)) && identical(e[[3]][[1]], quote(`function`))"
    )
    assert r.eval(f"all(vapply(parse(file), {defines}, NA))", file=str(file)) is True
