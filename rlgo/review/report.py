"""Runs a review, writes its files and says what it found."""

from pathlib import Path

from rlgo.player.player import Player
from rlgo.review.commentary import annotate, describe_end
from rlgo.review.graph import draw_graph
from rlgo.review.judgement import Reading, find_mistakes, largest, read_positions
from rlgo.review.memories import draw_memories
from rlgo.review.transcript import Transcript
from rlgo.support.errors import RlgoError
from rlgo.support.files import make_folder, write_atomically
from rlgo.support.progress import progress_bar


def review_game(player: Player, transcript: Transcript, folder: Path, settings: str) -> None:
    """Write the graph and the annotated copy. After Ctrl-C they cover the moves read so far."""
    copy, graph = (_output(transcript, folder, name) for name in ("analyzed.sgf", "graph.png"))
    readings: list[Reading] = []
    try:
        with progress_bar("Positions", len(transcript.turns) + 1) as bar:
            for reading in read_positions(player, transcript):
                readings.append(reading)
                bar.update(len(readings), str(reading))
    finally:
        if readings:
            _write(transcript, readings, settings, copy, graph)


def review_move(player: Player, transcript: Transcript, folder: Path, number: int) -> None:
    transcript.before(number)  # a wrong number must leave no folder behind
    picture = _output(transcript, folder, f"move-{number}.png")
    print(f"{draw_memories(picture, player, transcript, number)}\nThe picture is {picture}")


def _write(
    transcript: Transcript, readings: list[Reading], settings: str, copy: Path, graph: Path
) -> None:
    mistakes, end = find_mistakes(readings), readings[-1]
    annotate(transcript.record, readings, mistakes, f"{transcript.terms}; {settings}")
    write_atomically(copy, transcript.record.to_bytes())
    draw_graph(graph, readings, largest(mistakes), transcript.terms)
    print(f"{transcript.terms}. Moves: {len(readings) - 1}. Mistakes: {len(mistakes)}.")
    for mistake in largest(mistakes):
        print(f"Move {mistake.number}: {mistake}")
    print(f"Stopped before the end: {end}." if end.played else describe_end(end))
    print(f"The graph is {graph}\nThe annotated copy is {copy}")


def _output(transcript: Transcript, folder: Path, suffix: str) -> Path:
    path = folder / f"{transcript.path.stem}-{suffix}"
    make_folder(folder)
    if path.exists() and path.samefile(transcript.path):  # through a link
        raise RlgoError(f"{path} is the record itself: choose another folder with --out")
    return path
