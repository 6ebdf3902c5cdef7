"""The table that `rlgo experiment` prints."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from rlgo.experiments.comparisons import Comparison

_LOG_WIDTH = 200  # in a file or a pipe, each row stays on one line


def print_comparisons(comparisons: Sequence[Comparison], quick: bool) -> None:
    columns = {
        "Quantity": [each.quantity for each in comparisons],
        "Published": [each.published for each in comparisons],
        "Measured": [each.value_text for each in comparisons],
        "95% interval": [each.interval_text for each in comparisons],
        "Yardstick": [each.yardstick for each in comparisons],
        "Expected": [] if quick else [_verdict(each) for each in comparisons],
    }
    shown = {title: cells for title, cells in columns.items() if any(cells)}
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for title in shown:
        table.add_column(title, overflow="fold")
    for row in zip(*shown.values(), strict=True):
        table.add_row(*row)

    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _LOG_WIDTH
    console.print(table)
    verdicts = [each.holds for each in comparisons if each.expected]
    if quick:
        console.print("\nA quick run: its values are rough, and slow learners have not finished.")
    elif verdicts:
        console.print(f"\n{verdicts.count(True)} of {len(verdicts)} values are as expected.")


def _verdict(comparison: Comparison) -> str:
    if not comparison.expected:
        return ""
    return f"{'✓' if comparison.holds else '✗'} {comparison.expected.text}"
