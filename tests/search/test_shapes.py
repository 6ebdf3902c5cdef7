from dataclasses import replace

import numpy as np
import pytest

from rlgo.board.game import Game
from rlgo.board.notation import BLACK, WHITE
from rlgo.search.base import Memory
from rlgo.search.shapes import ShapesSearch
from rlgo.search.shapes_settings import DEFAULTS, THESIS, SelfPlaySettings, ShapesSettings
from rlgo.support.errors import RlgoError
from rlgo.training.shapes import Trainer
from tests.diagrams import game_from, marked

# Black's corner lives only by playing on *.
LIFE = """
    . O . O . O .
    O O O O O O O
    O O O O O O O
    O O O O O O O
    X X X X X O O
    X X X X X O .
    X . * . X O O"""


def searched(game, simulations, colour=None, search=None, **options):
    search, colour = search or ShapesSearch(**options), colour or game.to_move
    search.set_position(game, colour, game.legal_moves(colour))
    assert search.run(simulations) == simulations
    return search


@pytest.mark.parametrize(
    ("colour", "options"),
    [
        (BLACK, {}),
        (WHITE, {}),
        (BLACK, {"threads": 3}),
        (WHITE, {"memory": Memory.SHORT}),
        (BLACK, {"memory": Memory.SHORT, "settings": THESIS}),
    ],
)
def test_tracking_finds_the_vital_point(colour, options):
    analysis = searched(game_from(LIFE, colour, komi=-25), 3000, **options).analysis()
    assert [analysis.candidates[0].move] == marked(LIFE, "*")
    assert analysis.simulations == sum(c.visits for c in analysis.candidates) == 3000
    assert analysis.win_rate > 0.7
    assert analysis.ownership[1, 1] * colour.sign > 0.4


@pytest.mark.parametrize("memory", Memory)
def test_komi_decides_the_win_rate_and_score(memory):
    game = game_from(". X X O .\nX X O O O\n. X O O .\nX X X O O\n. X X O .")
    for komi, win_rate in ((-0.5, 1), (1, 0.5), (1.5, 0)):
        game.komi = komi
        analysis = searched(game, 400, memory=memory).analysis()
        assert analysis.candidates[0].move is None
        assert (analysis.win_rate, analysis.score) == pytest.approx((win_rate, 1 - komi), abs=0.01)


@pytest.mark.parametrize("size", [2, 3, 4, 7, 8, 13, 19])
def test_any_board_gets_a_whole_analysis_and_a_first_move_off_the_edge(size):
    for simulations in (0, 30):
        analysis = searched(Game(size), simulations).analysis()
        numbers = [(c.win_rate, c.lower_bound, c.prior) for c in analysis.candidates]
        assert 0 <= np.min(numbers) <= np.max(numbers) <= 1
        assert sum(c.prior for c in analysis.candidates) == pytest.approx(1)
        assert all(c.variation[0] == c.move for c in analysis.candidates)
        row, column = analysis.candidates[0].move
        assert min(row, column, size - 1 - row, size - 1 - column) >= min(2, (size - 1) // 2)


def test_handicap_stones_put_black_ahead():
    game = Game(9, komi=0.5)
    game.place_handicap([(2, 2), (6, 6), (2, 6), (6, 2)])
    analysis = searched(game, 300).analysis()
    assert (analysis.colour, analysis.win_rate < 0.3, analysis.score < 0) == (WHITE, True, True)


@pytest.mark.parametrize("moves", [[None], [(0, 0)], [(0, 0), None]])
def test_it_chooses_among_the_given_moves_even_if_they_are_bad(moves):
    search = ShapesSearch()
    search.set_position(game_from(". X .\nX X X\n. X ."), BLACK, moves)
    search.run(5)
    (candidate,) = search.analysis().candidates
    assert (candidate.move, np.isfinite(candidate.win_rate)) == (moves[-1], True)


def test_each_memory_holds_only_its_own_beliefs():
    both, long, short = (searched(Game(5), 200, memory=memory).beliefs() for memory in Memory)
    assert np.array_equal(both.long_term, long.long_term)
    assert (long.short_term == 0).all()
    assert (short.long_term == 0.5).all()
    assert both.short_term.any()
    assert short.short_term.any()


@pytest.mark.parametrize("decay", [1, 0.5, 0])
def test_the_short_term_memory_fades_with_each_move_and_ends_with_the_game(decay):
    def logits(search):
        chances = search.beliefs().short_term + 0.5
        return np.log(chances / (1 - chances))

    game = Game(5)
    search = searched(game, 200, memory=Memory.SHORT, settings=replace(DEFAULTS, decay=decay))
    learned = logits(search)
    assert logits(searched(game, 0, search=search)) == pytest.approx(learned)
    game.play(BLACK, None)
    game.play(WHITE, None)
    assert logits(searched(game, 0, search=search)) == pytest.approx(decay**2 * learned, abs=1e-5)
    search.forget()
    assert not logits(searched(game, 0, search=search)).any()


def test_own_weights_play_on_their_own_board_only(tmp_path):
    memory = Trainer(4).train(50)
    memory.save(tmp_path / "weights.npz")
    direct, loaded = (searched(Game(4), 0, weights=w) for w in (memory, tmp_path / "weights.npz"))
    assert np.array_equal(direct.beliefs().long_term, loaded.beliefs().long_term)
    with pytest.raises(RlgoError, match="for a 4x4 board, not 9x9"):
        loaded.check_size(9)
    with pytest.raises(RlgoError, match="leaves out"):
        ShapesSearch(memory=Memory.SHORT, weights=memory)


@pytest.mark.parametrize(
    "make",
    [
        lambda: ShapesSettings(decay=1.5),
        lambda: SelfPlaySettings(span=0),
        lambda: SelfPlaySettings(step_size=float("nan")),
    ],
)
def test_impossible_settings_are_refused(make):
    with pytest.raises(RlgoError):
        make()


def test_a_new_game_clears_what_every_thread_learned():
    # How much is learned varies tenfold with the threads' timing, but none of it may be left.
    search = searched(Game(5), 4000, threads=3)
    assert search.beliefs().short_term != pytest.approx(0, abs=1e-5)
    search.forget()
    searched(Game(5), 0, search=search).run(3, stop=lambda: True)
    assert search.beliefs().short_term == pytest.approx(0, abs=1e-5)
