"""Reviews by a player whose opinions are scripted, so that every number is known."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from rlgo.board.game import Game
from rlgo.board.notation import BLACK, WHITE, parse_move
from rlgo.board.rules import RULES
from rlgo.board.sgf import load_game, read_record
from rlgo.review import diagram
from rlgo.review.judgement import find_mistakes, largest, read_positions
from rlgo.review.memories import split_changes
from rlgo.review.report import review_game
from rlgo.review.transcript import Transcript
from rlgo.search.base import Beliefs
from rlgo.support.errors import RlgoError
from tests.player.fakes import FakeSearch


class Script(FakeSearch):
    """Black's win rate and lead in each position in turn. It always wants `line`."""

    def __init__(self, win_rates, leads=None, line="A1 B2"):
        super().__init__()
        self.outlooks = zip(win_rates, leads or [0] * len(win_rates), strict=True)
        self.line = tuple(parse_move(vertex, 9) for vertex in line.split())

    def set_position(self, game, colour, moves):
        super().set_position(game, colour, moves)
        self.black_wins, self.lead = next(self.outlooks)
        if self.black_wins is None:
            raise KeyboardInterrupt

    def analysis(self):
        plain = super().analysis()
        best = replace(plain.candidates[0], move=self.line[0], variation=self.line)
        wins = self.black_wins if self.colour is BLACK else 1 - self.black_wins
        return replace(plain, win_rate=wins, score=self.colour.sign * self.lead, candidates=(best,))


@pytest.fixture
def transcript(tmp_path):
    def transcript(text, **terms):
        (tmp_path / "game.sgf").write_bytes(text if isinstance(text, bytes) else text.encode())
        return Transcript(tmp_path / "game.sgf", **terms)

    return transcript


@pytest.fixture
def reviewed(transcript, tmp_path, monkeypatch):
    monkeypatch.setattr("rlgo.review.report.draw_graph", lambda *_: None)

    def reviewed(text, *script, **more):
        review_game(Script(*script, **more).player(simulations=1), transcript(text), tmp_path, "")
        return read_record(tmp_path / "game-analyzed.sgf")

    return reviewed


def mistakes(transcript, *script):
    return find_mistakes(list(read_positions(Script(*script).player(simulations=1), transcript)))


def test_a_mistake_is_a_loss_for_the_side_that_moved(transcript):
    game = transcript("(;SZ[9];B[ee];W[cc];B[gg];W[gc];B[cg])")
    found = mistakes(game, [0.5, 0.3, 0.7, 0.9, 0.6, 0.58], [0, -2, 3, 3, 3, 3])
    assert [(each.number, each.name) for each in largest(found)] == [(2, "W C7"), (1, "B E5")]
    assert [(each.win_rate, each.points) for each in found] == [
        (pytest.approx(0.2), 2),
        (pytest.approx(0.4), 5),
    ]


def test_points_count_when_the_game_is_decided(transcript):
    found = mistakes(transcript("(;SZ[9];B[ee];W[cc])"), [1, 1, 1], [40, 25, 27])
    assert [(each.number, each.points) for each in found] == [(1, 15)]


@pytest.mark.parametrize(
    "nodes",
    [";B[ai]", ";B[ee];AW[cc][gg]", ";B[ee];PL[B]"],
    ids=["the player's own choice", "set-up stones", "a skipped turn"],
)
def test_a_move_is_not_blamed_for(transcript, nodes):
    assert mistakes(transcript(f"(;SZ[9]{nodes})"), [0.9, 0.1]) == []


def test_the_copy_keeps_all_that_the_record_held(reviewed, tmp_path):
    text = "(;SZ[9]CA[GBK]PB[古力]C[Root];B[ee]C[好 \\] x\\\\]TR[ee](;W[cc];B[gg])(;W[dd]C[Mine]))"
    copy = reviewed(text.encode("gbk"), [0.5, 0.5, 0.9, 0.9])
    assert (tmp_path / "game.sgf").read_bytes() == text.encode("gbk")
    assert load_game(tmp_path / "game-analyzed.sgf").turns == load_game(tmp_path / "game.sgf").turns
    root, first, second, _ = copy.get_main_sequence()
    assert (root.get("PB"), first.get("TR")) == ("古力", {(4, 4)})
    assert root.get("C").startswith("Root\n\nrlgo: 9x9, komi 7.5")
    assert first.get("C") == "好 ] x\\\n\nrlgo: Black wins 50%, 0."
    assert "W C7 is a mistake (-40%, +0.0 points). Better: A1 B2" in second.get("C")
    _, theirs, ours = first
    assert (theirs.get_move(), theirs.get("C")) == (("w", (5, 3)), "Mine")
    assert (ours.get_move(), ours[0].get_move()) == (("w", (0, 0)), ("b", (1, 1)))


def test_a_variation_stops_before_an_illegal_move(reviewed):
    copy = reviewed("(;SZ[9];B[ee])", [0.9, 0.1], line="A1 pass A1 B2")
    _, ours = copy.get_root()
    assert (ours[0].get_move(), len(ours[0])) == (("w", None), 0)


@pytest.mark.parametrize("text", ["(;SZ[9]B[ee])", "(;SZ[9];AW[cc]B[ee])"])
def test_a_move_that_shares_its_node_gets_its_better_line_in_words(reviewed, text):
    copy = reviewed(text, [0.9, 0.1])
    assert "Better: A1 B2" in copy.get_last_node().get("C")
    assert all(len(node) <= 1 for node in copy.get_main_sequence())


def test_a_record_of_no_moves_gains_none(reviewed):
    root = reviewed("(;SZ[9]AB[ee]AW[cc]PL[W])", [0.25], [-3]).get_root()
    assert root.get("C").endswith("Black wins 25%, W+3.0. White to play: A1 B2")
    assert len(root) == 0


def test_an_interrupted_review_keeps_what_it_has(reviewed, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        reviewed("(;SZ[9];B[ee];W[cc])", [0.9, 0.1, None])
    _, first, second = read_record(tmp_path / "game-analyzed.sgf").get_main_sequence()
    assert "is a mistake" in first.get("C")
    assert not second.has_property("C")


def test_a_link_cannot_lead_the_copy_onto_the_record(tmp_path):
    (tmp_path / "game-analyzed.sgf").write_text("(;SZ[9])")
    (tmp_path / "game.sgf").symlink_to("game-analyzed.sgf")
    with pytest.raises(RlgoError, match="is the record itself"):
        review_game(Script([0.5]).player(), Transcript(tmp_path / "game.sgf"), tmp_path, "")


@pytest.mark.parametrize(
    ("text", "terms", "area_komi"),
    [
        ("(;SZ[9];B[ee])", {}, 7.5),
        ("(;SZ[9]KM[6];B[ee])", {"komi": 0}, 0),
        ("(;SZ[9]HA[2]AB[cc][gg];W[ee])", {}, 2.5),
        ("(;SZ[9]HA[2]KM[3]RU[AGA]AB[cc][gg];W[ee])", {}, 4),
        ("(;SZ[9]HA[2]KM[3]RU[AGA]AB[cc][gg];W[ee])", {"rules": RULES["chinese"]}, 5),
        ("(;SZ[9];B[cc];B[gg];B[cg];W[ee])", {}, 3.5),
    ],
)
def test_komi_and_handicap_hold_from_the_first_move(transcript, text, terms, area_komi):
    assert transcript(text, **terms).before(1).area_komi == area_komi


def test_a_change_to_the_whole_position_is_no_change_between_its_moves():
    long_term = np.array([[0.9, 0.8], [0.8, np.nan]], np.float32)
    both = np.array([[9 / 13, 0.5], [0.6, np.nan]], np.float32)  # a quarter of the odds, but one
    shift, changes = split_changes(Beliefs(long_term, both - long_term))
    assert shift == pytest.approx(-0.3)
    np.testing.assert_allclose(changes, [[0, 0], [0.1, np.nan]], atol=1e-5)


def test_a_diagram_puts_each_thing_on_its_point():
    game, panel = Game(3), Figure().subplots()
    game.play(WHITE, (2, 0))
    values = np.full((3, 3), np.nan, np.float32)
    values[0, 1], values[0, 2], values[1, 2] = 0.2, 0.5, 0.9
    diagram.draw_board(panel, game.position, "")
    diagram.draw_values(panel, values)
    diagram.ring(panel, diagram.favourite(values))
    texts = {text.get_position(): text.get_text() for text in panel.texts}
    assert texts == {(1, 0): "20", (2, 0): "50", (2, 1): "90"}
    stones = panel.collections[-1]
    assert stones.get_paths()[0].contains_point((0, 2))
    assert stones.get_facecolor().tolist() == [[1, 1, 1, 1]]
    worst, _, best, ring = panel.patches
    assert worst.get_facecolor()[0] > worst.get_facecolor()[2]
    assert best.get_facecolor()[0] < best.get_facecolor()[2]
    assert isinstance(ring, Circle)
    assert ring.center == (2, 1)
