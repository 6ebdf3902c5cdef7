"""Adds comments and better variations to a record. Whatever it held, and its main line, stay."""

from collections.abc import Sequence

from sgfmill import sgf, sgf_grammar

from rlgo.board.sgf import mover_in
from rlgo.review.judgement import Mistake, Reading, format_line, largest


def annotate(
    record: sgf.Sgf_game, readings: Sequence[Reading], mistakes: Sequence[Mistake], heading: str
) -> None:
    """`readings` may stop short of the end of the game."""
    nodes = record.get_main_sequence()
    homes = filter(mover_in, nodes)
    summary = [f"Move {mistake.number}: {mistake}" for mistake in largest(mistakes)]
    _comment(nodes[0], "\n".join([heading, *summary]))
    by_number = {mistake.number: mistake for mistake in mistakes}
    for number, (node, after) in enumerate(zip(homes, readings[1:], strict=False), 1):
        if mistake := by_number.get(number):
            _comment(node, f"{after}.\n{mistake}")
            _branch(node, mistake, readings[number - 1])
        else:
            _comment(node, f"{after}.")
    if not (end := readings[-1]).played:
        # As a variation, this line would become part of the game.
        _comment(nodes[-1], describe_end(end))


def describe_end(end: Reading) -> str:
    sequel = f" {end.colour.name.title()} to play: {format_line(end.best)}"
    return f"Final position: {end}.{'' if end.is_over else sequel}"


def _comment(node: sgf.Node, text: str) -> None:
    ours = sgf_grammar.escape_text(f"rlgo: {text}".encode(errors="replace"))
    node.set_raw("C", b"\n\n".join([*node.get_raw_property_map().get("C", []), ours]))


def _branch(played: sgf.Tree_node, mistake: Mistake, before: Reading) -> None:
    """A variation starts from the parent, which must hold the position before the mistake."""
    if played.parent is None or played.has_setup_stones():
        return
    node, colour = played.parent, mistake.turn.colour
    for move in mistake.better:
        node = node.new_child()
        node.set_move(colour.letter.lower(), move)
        colour = colour.opponent
    _comment(played.parent[-1], f"Better than {mistake.name}. {before}.")
