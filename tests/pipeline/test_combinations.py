"""Features in combination: every small config renders, or is refused with a LifegenError."""

import pytest

from tests.helpers import files_under
from tests.random_configs import render_seed

SEEDS_IN_A_GROUP = 15


@pytest.mark.parametrize("group", range(5))
def test_a_random_config_renders_or_is_refused_and_leaves_nothing_else(group):
    rendered = 0
    for seed in range(group * SEEDS_IN_A_GROUP, (group + 1) * SEEDS_IN_A_GROUP):
        result = render_seed(seed, str(seed))
        paths = result.paths if result else []
        assert files_under(str(seed)) == sorted(path.name for path in paths), f"seed {seed}"
        pictures = [path for path in paths if path.suffix != ".srt"]  # That may have no cues.
        assert all(path.stat().st_size for path in pictures), f"seed {seed}"
        rendered += bool(result)
    assert rendered > SEEDS_IN_A_GROUP / 2  # Otherwise little would have been tested.
