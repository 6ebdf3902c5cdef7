"""Many games in one engine process against random play: `python -m tests.endurance.soak GAMES`.

Each player gets that many, on every size and under every rule set, with two threads and pondering.
It must play no illegal move by the slow reference rules, must not crash, and must not grow.
"""

import itertools
import random
import sys

import psutil

from rlgo.board.game import MAX_SIZE, MIN_SIZE, Game
from rlgo.board.notation import BLACK, WHITE, format_move, parse_move
from rlgo.board.rules import RULES, Ko
from rlgo.gtp.controller import Controller
from rlgo.player.kinds import Kind
from tests.board import reference

# Every size comes once in a round, and the cheap ones more often.
ROUND = [*range(MIN_SIZE, MAX_SIZE + 1), *[2, 3, 4, 5, 5, 6, 7, 9] * 4]
_ALLOWED_GROWTH = 1.1  # of the first two rounds' peak; the allocator's slack varies by less


def soak(player, sizes, seed=0):
    """Play a game on each size. Returns the moves played, and the megabytes held after each."""
    chance, moves, megabytes = random.Random(seed), 0, []
    options = f"--player {player} --seconds 0.002 --threads 2 --ponder --seed {seed}"
    with Controller(["rlgo", "gtp", *options.split()]) as engine:
        (process,) = (
            child for child in psutil.Process().children() if "--ponder" in child.cmdline()
        )
        for size in sizes:
            moves += play(engine, set_up(engine, size, chance), chance)
            megabytes.append(process.memory_info().rss / 1e6)
    return moves, megabytes


def set_up(engine, size, chance):
    game = Game(size, chance.choice([7.5, 7, 0.5, -7.5]), chance.choice(list(RULES.values())))
    for command in (f"boardsize {size}", f"komi {game.komi}", f"kgs-rules {game.rules.name}"):
        engine.ask(command)
    if size > 4 and chance.random() < 0.2:
        stones = engine.ask(f"place_free_handicap {chance.randint(2, 9)}").split()
        game.place_handicap([parse_move(stone, size) for stone in stones])
    return game


def play(engine, game, chance):
    side = chance.choice([BLACK, WHITE])
    history = [(reference.stones_of(game.position), game.to_move)]
    while not game.is_over and len(history) <= 3 * game.size**2:
        colour, stones = game.to_move, history[-1][0]
        if colour is side:
            command = chance.choice(["genmove", "genmove", "kgs-genmove_cleanup"])
            if (reply := engine.ask(f"{command} {colour.letter}")) == "resign":
                break
            move = parse_move(reply, game.size)
            assert is_legal(game, history, move), f"{reply} after {game.turns}"
        else:
            move = random_move(game, chance)
            engine.ask(f"play {colour.letter} {format_move(move)}")
        game.play(colour, move)
        after = reference.after(stones, colour, move, game.size) if move else stones
        history.append((after, colour.opponent))
    engine.ask(chance.choice(["final_score", "final_status_list dead", "rlgo-short_term"]))
    return len(game.turns)


def is_legal(game, history, move):
    stones, colour = history[-1]
    if move is None or move in stones:
        return move is None
    after = reference.after(stones, colour, move, game.size)
    if move not in after and not game.rules.suicide:
        return False
    if game.rules.ko is Ko.SITUATIONAL:
        return after != stones and (after, colour.opponent) not in history
    earlier = history[-2:] if game.rules.ko is Ko.SIMPLE else history
    return all(after != each for each, _ in earlier)


def random_move(game, chance):
    colour, points = game.to_move, game.points()
    chance.shuffle(points)
    legal = (point for point in points if game.is_legal(colour, point))
    return next((point for point in legal if not game.position.is_eye(colour, point)), None)


def main(games):
    sizes = list(itertools.islice(itertools.cycle(ROUND), games))
    for player in Kind:
        moves, megabytes = soak(player, sizes)
        early, peak = max(megabytes[: 2 * len(ROUND)]), max(megabytes)
        print(f"{player}: {games} games, {moves} moves, {early:.0f} MB early, {peak:.0f} at most")
        assert peak <= _ALLOWED_GROWTH * early, "the engine has grown"


if __name__ == "__main__":
    main(int(sys.argv[1]))
