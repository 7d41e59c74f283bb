"""Bad boards get a clear error, and leave nothing on disk."""

import pickle
import tempfile
from itertools import repeat
from pathlib import Path

import numpy as np
import pytest

import lifegen
from lifegen.base import limits
from lifegen.batch.jobs import Job, run_job
from lifegen.config.targets import targets_of
from lifegen.workers.cluster import pack_task, unpack_task
from tests.helpers import files_under, write

BOARD = np.eye(5, dtype=int)


@pytest.fixture(autouse=True)
def keep_temporary_files_here(in_empty_folder, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(Path.cwd()))


def refusal(boards, **keys):
    before = files_under()
    with pytest.raises(lifegen.LifegenError) as caught:
        lifegen.animate(boards, "out/a.gif", **keys)
    assert files_under() == before
    return str(caught.value)


@pytest.mark.parametrize(
    ("boards", "message"),
    [
        ([BOARD, BOARD, BOARD[1:]], "board 2 has the shape (4, 5), but board 0 has (5, 5)"),
        ([], "there are no boards"),
        (iter([]), "an iterator that has been read once is empty"),
        (np.zeros((0, 4, 4)), "there are no boards"),
        (np.zeros((2, 8, 8, 3)), "board 0 has the shape (8, 8, 3), like an RGB picture"),
        ([BOARD, np.zeros((5, 5, 4))], "board 1 has the shape (5, 5, 4), like an RGB"),
        (np.full((2, 2, 2), None), "board 0 holds Python objects"),
        ([BOARD, BOARD * 1j], "board 1 holds complex numbers"),
        ([BOARD, None], "board 1 should be a 2-D array, but its type is NoneType"),
        ([[[0, 1], [1]]], "board 0 has rows of different lengths"),
        (BOARD, "not (5, 5); for a single board, use board[None]"),
        (np.zeros((2, 0, 4)), "board 0 has the shape (0, 4)"),
        (lambda: BOARD, "call the function"),
        (None, "expected boards"),
        (7, "expected a .npy or .npz file"),
    ],
)
def test_what_is_not_boards_is_refused(boards, message):
    assert message in refusal(boards)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"start": 2}, "there is no board 2; the last is 1"),
        ({"expect": {"period": 2}}, "can check no claim"),
        ({"scenes": [{"generations": 1}, {"add": "block"}]}, "add: lifegen does not run boards"),
        ({"limits": [1, 1]}, "the two limits must differ"),
        ({"rule": "B3/S23:T9,5", "numbers": True}, "the boards are 5 wide and 5 high"),
    ],
)
def test_keys_that_cannot_apply_are_refused(keys, message):
    assert message in refusal([BOARD, BOARD], **keys)


def test_a_config_cannot_have_both_a_colony_and_boards():
    with pytest.raises(lifegen.LifegenError, match="not both"):
        lifegen.load_config({"colony": "block", "boards": [BOARD]})


def test_keys_that_do_nothing_get_a_warning():
    def warn(boards, **keys):
        (warning,) = lifegen.animate(boards, "a.png", size=40, **keys).warnings
        return warning

    assert "hold values" in warn([2.0 * BOARD], state_colors={2: "red"})
    assert "hold states" in warn([BOARD], limits=[0, 1])
    assert "need the `rule`" in warn([BOARD], names=True)
    assert "one RGB picture" in warn(np.ones((40, 60, 3), np.uint8))


@pytest.mark.parametrize(
    ("name", "limit", "last"), [("ENDLESS_BOARDS", 30, 30), ("BOARD_BYTES", 100, 4)]
)
def test_an_endless_iterator_needs_a_length(monkeypatch, name, limit, last):
    monkeypatch.setattr(limits, name, limit)
    assert f"not ended by board {last}; give `generations` or `duration`" in refusal(repeat(BOARD))
    lifegen.animate(repeat(BOARD), "a.gif", generations=40, size=20)


@pytest.mark.parametrize("kind", [ValueError, OSError, AssertionError, lifegen.LifegenError])
def test_an_exception_in_the_users_generator_reaches_them_unchanged(kind):
    error = kind("mine")

    def failing():
        yield BOARD
        raise error

    with pytest.raises(kind) as caught:
        lifegen.animate(failing(), "out/a.gif")
    assert caught.value is error
    assert caught.traceback[-1].name == "failing"
    assert files_under() == []


def test_a_mistake_in_the_style_is_reported_before_the_generator_runs():
    boards = iter([BOARD])
    assert "unknown colour" in refusal(boards, color="blu")
    assert next(boards) is BOARD


def test_damaged_files_are_refused_by_name(monkeypatch):
    run = np.stack(4 * [BOARD])
    np.save("whole.npy", run)
    np.savez("whole.npz", run)
    np.savez("two.npz", u=run, v=run)
    whole = Path("whole.npy").read_bytes()
    assert "cut.npy: it is cut short at board 2" in refusal(write("cut.npy", whole[:-201]))
    for data in (b"", whole[:20], b"words", whole.replace(b"shape", b"sh'pe")):
        assert "bad.npy: it is not an array" in refusal(write("bad.npy", data))
    assert "damaged or cut short" in refusal(write("cut.npz", Path("whole.npz").read_bytes()[:-30]))
    assert "it holds 2 arrays, ['u', 'v']" in refusal("two.npz")
    monkeypatch.setattr(limits, "BOARD_BYTES", run.nbytes - 1)
    assert "its 4 boards unpack to" in refusal("whole.npz")


def test_too_many_boards_are_refused_from_the_header():
    np.save("long.npy", np.zeros((1_000_001, 1, 1), bool))
    header = Path("long.npy").read_bytes()[:128]
    assert "long.npy: there are 1,000,001 boards" in refusal(write("long.npy", header))


class Touch:
    def __reduce__(self):
        return Path.touch, (Path("touched"),)


def test_nothing_is_unpickled():
    np.save("objects.npy", np.array([Touch()]))
    assert "holds Python objects" in refusal("objects.npy")
    assert "not an array" in refusal(write("pickle.npy", pickle.dumps(Touch())))
    assert not Path("touched").exists()


def test_a_job_carries_its_boards_to_another_machine():
    np.savez("a.npz", [BOARD])
    config = lifegen.load_config("a.npz", path="a.png", size=20)
    packed = pack_task(Job(config, targets_of(config)))
    Path("a.npz").unlink()
    Path("inputs").mkdir()
    assert not run_job(unpack_task(packed, Path("inputs").absolute()), Path("scratch")).error
    assert Path("scratch/0/a.png").exists()


def test_a_file_that_is_saved_again_in_another_type_is_not_misread():
    np.save("a.npy", [BOARD])
    config = lifegen.load_config("a.npy")
    np.save("a.npy", [BOARD / 3])
    with pytest.raises(lifegen.LifegenError, match="has changed since it was loaded"):
        next(lifegen.frames(config))
