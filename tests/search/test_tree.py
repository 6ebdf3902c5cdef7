"""The tree search, on evaluators simple enough that the right answer is known."""

import numpy as np
import pytest

from rlgo.board.game import Game
from rlgo.board.notation import BLACK, WHITE, parse_move
from rlgo.board.rules import RULES
from rlgo.features.planes import Plane
from rlgo.search.base import Memory
from rlgo.search.deep import DeepSearch
from rlgo.search.tree.batch import Batch, split_answers
from rlgo.search.tree.cache import Cache
from rlgo.search.tree.gumbel import MOST_POSITIONS, GumbelSearch
from rlgo.search.tree.settings import TreeSettings
from rlgo.search.tree.tree import Tree
from tests.diagrams import game_from, marked
from tests.features.games import random_game


def counting(planes, komi):
    """Knows nothing but how many stones each side has."""
    stones = planes[..., Plane.OWN_STONE].astype(np.float32) - planes[..., Plane.THEIR_STONE]
    owners = stones.reshape(len(planes), -1)
    policy = np.zeros((len(planes), owners.shape[1] + 1), np.float32)
    return policy, (owners.sum(1) - komi) / 8, owners


def searched(game, simulations, evaluator=counting, threads=1, memory=Memory.BOTH, **settings):
    search = DeepSearch(
        evaluator=evaluator, threads=threads, memory=memory, settings=TreeSettings(**settings)
    )
    search.set_position(game, game.to_move, game.legal_moves(game.to_move))
    assert search.run(simulations) == simulations
    return search


def best(search):
    return search.analysis().candidates[0]


def test_answers_are_turned_back_to_the_real_board_and_to_black():
    game = random_game(7, 31, seed=3)
    batch = Batch(7, 8)
    for symmetry in range(8):
        batch.put(game.position, 7, symmetry)
    answers = batch.evaluate(counting)
    stones = game.position.stones().ravel()
    black_less_white = (stones == BLACK).astype(int) - (stones == WHITE)
    logits, leads = split_answers(answers)
    assert game.to_move is WHITE
    assert np.allclose(leads, black_less_white.sum())
    assert np.allclose(logits, (black_less_white.sum() - 7) / 8)
    assert np.array_equal(answers[:, 2:51], [black_less_white] * 8)
    assert np.allclose(answers[:, 51:].sum(1), 1)
    assert not answers[:, 51:-1][:, stones != 0].any()


@pytest.mark.parametrize(
    ("certainty", "komi", "logit"),
    [
        (1, 8.5, 2.5),
        (1, 9, 0),
        (1, 9.5, -2.5),
        (1, -50, 4),
        (0.95, 9, 0.7 - 0.7 * 0.55**3),
        (0.8, 9, 0.7),
    ],
)
def test_the_value_gives_way_to_a_count_once_ownership_is_sure(certainty, komi, logit):
    def five_rows_to_four(planes, _):
        owners = np.where(np.arange(81) < 45, certainty, -certainty).astype(np.float32)
        return np.zeros((1, 82), np.float32), np.full(1, 0.7, np.float32), owners[None]

    batch = Batch(9, 1)
    batch.put(Game(9).position, komi)
    assert split_answers(batch.evaluate(five_rows_to_four))[0] == pytest.approx([logit], abs=1e-4)


@pytest.mark.parametrize(("komi", "win_rate"), [(4.5, 1), (5, 0.5), (5.5, 0)])
def test_a_finished_game_is_counted_exactly_and_a_draw_is_half(komi, win_rate):
    game = game_from(". X X O .\nX X X O O\n. X X O .\nX X X O O\n. X X O .", WHITE, komi)
    game.play(WHITE, None)
    move = best(searched(game, 300))
    assert (move.move, move.win_rate, move.score) == (None, win_rate, 5 - komi)


def test_it_reads_a_double_atari_that_the_evaluator_cannot_see():
    diagram = """
    . . . . .
    . X O X .
    X O * . .
    . X . . .
    . . . . .
    """
    assert [best(searched(game_from(diagram, komi=2), 3000)).move] == marked(diagram, "*")


def underrating_the_centre(planes, komi):
    """The centre of 19×19 is worth 4% of a win, but has a sixth of the prior of a pass."""
    stones = planes[..., Plane.OWN_STONE].astype(np.float32) - planes[..., Plane.THEIR_STONE]
    policy = np.zeros((len(planes), 362), np.float32)
    policy[~stones.any((1, 2)), 180], policy[:, -1] = 10, 10 + np.log(6)
    policy[planes[:, 0, 0, Plane.PASS_ENDS_GAME] == 1] = 0
    return policy, 0.08 * stones[:, 9, 9], 0 * policy[:, 1:]


def test_on_a_large_board_a_small_gain_outweighs_the_prior():
    assert best(searched(Game(19, komi=0), 50, underrating_the_centre)).move == (9, 9)


@pytest.mark.parametrize("size", [2, 9, 13])
def test_small_boards_keep_the_settings_as_given(size):
    assert TreeSettings(exploration=2).for_size(size) == TreeSettings(exploration=2)


def test_the_score_is_never_more_than_the_whole_utility():
    assert TreeSettings(score_share=0.9).for_size(19).score_share == 1


def test_it_chooses_only_among_the_moves_it_is_given():
    game = Game(5)
    search = searched(game, 500)
    search.set_position(game, BLACK, [(0, 0), (4, 4)])
    search.run(100)
    analysis = search.analysis()
    assert {candidate.move for candidate in analysis.candidates} == {(0, 0), (4, 4)}
    assert sum(candidate.prior for candidate in analysis.candidates) == pytest.approx(1)
    assert sum(candidate.visits for candidate in analysis.candidates) == analysis.simulations


@pytest.mark.parametrize("size", [2, 3])
def test_every_variation_obeys_superko(size):
    """On the smallest boards nearly every long line runs into a repetition."""
    game = Game(size, 0.5)
    search = DeepSearch(evaluator=counting)
    for _ in range(25):
        colour = game.to_move
        search.set_position(game, colour, game.legal_moves(colour))
        search.run(400)
        for candidate in search.analysis().candidates:
            line = game.copy()
            for move in candidate.variation:
                line.play(line.to_move, move)
        game.play(colour, game.legal_moves(colour)[0])


def test_the_subtree_of_the_move_played_is_kept():
    game = Game(5)
    search = searched(game, 2000)
    played = best(search)
    game.play(BLACK, played.move)
    search.set_position(game, WHITE, game.legal_moves(WHITE))
    assert search.analysis().simulations == played.visits - 1
    game.komi = 0.5
    search.set_position(game, WHITE, game.legal_moves(WHITE))
    assert search.analysis().simulations == 0


def test_only_a_new_root_is_shown_in_every_symmetry():
    counts = []

    def noting(planes, komi):
        counts.append(len(planes))
        return counting(planes, komi)

    game = Game(5)
    search = searched(game, 200, noting)
    game.play(BLACK, best(search).move)
    search.set_position(game, WHITE, game.legal_moves(WHITE))
    assert (counts[0], counts[-1]) == (8, 1)


def test_the_cache_answers_for_transpositions():
    with_cache = searched(Game(3), 5000).tree.evaluations
    assert with_cache < 0.7 * searched(Game(3), 5000, cache_megabytes=0).tree.evaluations


# No seed fixes the threads' timing, which alone moves the win rate by up to 0.07.
@pytest.mark.parametrize(("threads", "slack"), [(1, 0.1), (3, 0.2)])
def test_it_searches_on_under_its_memory_cap(threads, slack):
    game = random_game(7, 30, seed=5)
    capped = searched(game, 20_000, threads=threads, tree_megabytes=0.3)
    analysis = capped.analysis()
    assert capped.tree.pool.used <= capped.tree.pool.capacity < 1000
    assert sum(candidate.visits for candidate in analysis.candidates) == 20_000
    assert analysis.win_rate == pytest.approx(searched(game, 20_000).analysis().win_rate, abs=slack)


def test_no_node_is_lost_over_a_game():
    game, search = Game(5), DeepSearch(evaluator=counting, threads=2)
    for _ in range(12):
        search.set_position(game, game.to_move, game.legal_moves(game.to_move))
        search.run(300)
        game.play(game.to_move, best(search).move)
    search.set_position(Game(5), BLACK, [None])
    assert search.tree.pool.used == 1


def test_a_seed_gives_the_same_search():
    first, second = (searched(random_game(9, 20, 1), 500).analysis() for _ in range(2))
    assert first.candidates == second.candidates


def test_an_interrupted_evaluation_leaves_the_search_usable():
    calls = iter(range(1000))

    def failing_once(planes, komi):
        if next(calls) == 5:
            raise KeyboardInterrupt
        return counting(planes, komi)

    search = searched(Game(5), 0, failing_once)
    with pytest.raises(KeyboardInterrupt):
        search.run(200)
    before = search.analysis().simulations
    search.run(500)
    assert search.analysis().simulations == before + 500


def test_outputs_of_the_wrong_shape_are_refused():
    with pytest.raises(ValueError, match="wrong shape"):
        searched(Game(5), 1, lambda planes, komi: counting(planes[:, :4, :4], komi))


def overrating_the_centre(planes, komi):
    """Even, but a move on the centre point looks good until it is answered, and is in fact bad."""
    policy, _, owners = counting(planes, komi)
    centre = planes[:, 2, 2].astype(np.float32)
    just_played = centre[:, Plane.LAST_MOVE]
    truth = (centre[:, Plane.THEIR_STONE] - centre[:, Plane.OWN_STONE]) / 2
    return policy, np.where(just_played, -truth, truth), 0 * owners


@pytest.mark.parametrize("megabytes", [50, 0.1], ids=["whole", "hashed"])
def test_the_short_term_memory_learns_the_networks_error_and_forgets_it(megabytes):
    game = Game(5, komi=0)
    search = searched(game, 3000, overrating_the_centre, short_term_megabytes=megabytes)
    assert search.tree.tracker.memory.table.nbytes == min(megabytes * 1e6, 4 * 2 * 9 * 3**9)
    beliefs = search.beliefs()
    assert beliefs.long_term[2, 2] == pytest.approx((1 + np.tanh(0.5)) / 2)
    assert beliefs.short_term[2, 2] < -0.1
    assert beliefs.short_term[2, 2] == beliefs.short_term.min()

    # It carries over to a position that the search has not seen in this order.
    game.play(BLACK, (0, 0))
    game.play(WHITE, (4, 4))
    search.set_position(game, BLACK, game.legal_moves(BLACK))
    assert search.beliefs().short_term[2, 2] < -0.05
    search.forget()
    search.set_position(game, BLACK, game.legal_moves(BLACK))
    assert np.nanmax(abs(search.beliefs().short_term)) == 0


def test_in_play_no_two_shapes_share_a_weight():
    assert len(Tree(Cache(19, 1), TreeSettings(), 0).tracker.memory.table) == 2 * 17**2 * 3**9


def test_the_long_term_memory_alone_learns_nothing():
    search = searched(Game(5, komi=0), 1000, overrating_the_centre, memory=Memory.LONG)
    assert not search.beliefs().short_term.any()


def gumbel(game, simulations, seed, samples=True):
    tree = Tree(Cache(game.size, 1), TreeSettings(rectangles=(), tree_megabytes=1), seed)
    tree.start(game.positions, game.area_komi)
    search, batch = GumbelSearch(tree, seed), Batch(game.size, MOST_POSITIONS)
    search.begin(simulations, samples)
    while search.gather(batch):
        batch.evaluate(counting)
        search.absorb(batch)
        batch.clear()
    return tree, *search.conclude()


def test_sequential_halving_spends_its_simulations_on_the_best_moves():
    tree, move, _, _ = gumbel(Game(9), 32, seed=0)
    visits = {branch.variation[0]: branch.visits for branch in tree.branches()}
    assert sorted(visits.values()) == [1, 1, 1, 1, 4, 4, 10, 10]
    assert visits[move] == 10


def test_the_improved_policy_prefers_a_capture():
    diagram = "O O O *\nX X X X\nX X . X\n. X X X"
    (capture,) = marked(diagram, "*")
    _, move, policy, value = gumbel(game_from(diagram, komi=8), 2, seed=0)
    assert move == capture
    assert policy.sum() == pytest.approx(1)
    assert policy[4 * capture[0] + capture[1]] > 0.5
    assert value > 0


def test_only_a_sampled_move_may_be_second_best():
    diagram = "O O * . .\nX X X X X\nX X X X X\nX X X X X\n. X . X ."
    game = game_from(diagram, komi=-10)  # so far ahead that the moves differ little
    sampled, best = ({gumbel(game, 4, s, kind)[1] for s in range(200)} for kind in (True, False))
    assert best == set(marked(diagram, "*"))
    assert sampled > best


def test_self_play_never_offers_a_repetition():
    game = Game(9)
    for vertex in ["A2", "D1", "B2", "C2", "E5", "A1", "C1", "B1", "C1"]:
        game.play(game.to_move, parse_move(vertex, 9))
    assert not game.is_legal(WHITE, (0, 0))
    assert gumbel(game, 16, seed=0)[2][0] == 0


@pytest.mark.parametrize("rules", RULES.values(), ids=RULES)
def test_the_tree_is_kept_under_every_rule_set(rules):
    game = Game(5, 6.5, rules)
    search = searched(game, 1000)
    for colour in (BLACK, WHITE):
        game.play(colour, best(search).move)
        search.set_position(game, colour.opponent, game.legal_moves(colour.opponent))
        assert search.analysis().simulations > 0
        search.run(500)
