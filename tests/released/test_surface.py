"""A program written against a release keeps working. Never edit a release's list of facts."""

from pathlib import Path

import pytest
from surface import KINDS

RELEASES = sorted(Path(__file__).parent.glob("*.txt"))


@pytest.mark.parametrize("kind", KINDS)
def test_what_was_released_is_still_there(kind):
    lines = (line for release in RELEASES for line in release.read_text("utf-8").splitlines())
    released = {line for line in lines if line.startswith(f"{kind}: ")}
    assert released
    assert released - set(KINDS[kind]()) == set()
