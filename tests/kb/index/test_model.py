import pytest

from tests.index_model import World


@pytest.mark.parametrize(("seed", "kill_share"), [(0, 0), (1, 0.6)])
def test_after_any_history_the_index_equals_one_built_afresh(tmp_path, seed, kill_share):
    world = World(tmp_path, seed)
    for _ in range(25):
        world.step(fault_share=0.5, kill_share=kill_share)
    assert world.done["move"]
    assert world.done["damaged archive"]
