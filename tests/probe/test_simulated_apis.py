"""After a probe, does a provider get through its life cycle on an API whose spec is wrong?"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pytest

from simulated_api.trial import tried

pytestmark = pytest.mark.targets


HARD = {
    "a delete that takes another id": 1097,
    "a PATCH for one field": 1178,
    "a PATCH for another field": 2110,
    "an empty read": 1189,
    "an id that only the Location gives": 3070,
    "an envelope under a parent that needs a switch": 3288,
    "a sampled map that merges": 3323,
    "an envelope round two updates": 3439,
    "a PUT that needs the name under another key": 3446,
}


@pytest.mark.parametrize("seed", [*range(6), *(pytest.param(s, id=n) for n, s in HARD.items())])
def test_a_simulated_api(seed, built_once, tmp_path):
    result = tried(seed, built_once(), tmp_path)
    assert (result.failure, result.left) == ("", "")
    assert result.verdict.startswith("works")


@pytest.mark.simulation
def test_five_hundred_simulated_apis(built_once, tmp_path):
    seeds = range(4000, 4500)
    # Much of the time goes on waiting for objects that are slow on purpose.
    with ProcessPoolExecutor(6) as processes:
        folders = [tmp_path / str(seed) for seed in seeds]
        trial = partial(tried, also_unaided=True)
        results = list(processes.map(trial, seeds, [built_once()] * len(seeds), folders))
    failures = [f"{result.seed}: {result.failure}" for result in results if result.failure]
    unaided = sum(not result.failure_unaided for result in results)
    clean = sum(result.is_clean for result in results)
    print(f"{unaided} pass unaided, {500 - len(failures)} after a probe, {clean} import clean")
    print(*failures, sep="\n")
    assert [result.left for result in results if result.left] == []
    assert len(failures) <= 25
