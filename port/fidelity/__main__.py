"""Record every pair afresh: ./run python -m port.fidelity"""

from port.fidelity import PAIRS
from port.harness import Recorder, RSession

for pair in PAIRS:
    with RSession() as session:  # a new R, so that each record names only the packages that it used
        recorder = Recorder(session, pair.record)
        print(f"{pair.name}: {pair.run(recorder)}")
        recorder.save()
