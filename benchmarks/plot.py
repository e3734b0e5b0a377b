"""Draws `plot.py TIMINGS.json PICTURE`: a panel for each piece of work, a bar for each command."""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure
from measure import Timing
from report import format_seconds

_OURS, _PEER = "#1f6feb", "#adb5bd"
_COLUMNS = 2


def draw(panels: dict[str, dict[str, Timing]]) -> Figure:
    columns = min(_COLUMNS, len(panels))
    sizes = [len(timings) for timings in panels.values()]
    heights = [max(sizes[start : start + columns]) for start in range(0, len(sizes), columns)]
    figure = Figure((6 * columns, 0.4 + sum(0.25 * h + 0.5 for h in heights)), layout="constrained")
    grid = figure.add_gridspec(len(heights), columns, height_ratios=heights)
    for index, (title, timings) in enumerate(panels.items()):
        medians = {label: timing.median for label, timing in timings.items()}
        labels = sorted(medians, key=medians.__getitem__)
        seconds = [medians[label] for label in labels]
        axes = figure.add_subplot(grid[index])
        colours = [_OURS if "iterlint" in label else _PEER for label in labels]
        bars = axes.barh(labels, seconds, color=colours, height=0.7)
        axes.bar_label(bars, [format_seconds(value) for value in seconds], padding=4)
        axes.set_title(title, loc="left", fontweight="bold", fontsize=11)
        axes.set(xticks=[], xlim=(0, seconds[-1] * 1.25))
        axes.set_ylim(heights[index // columns] - 0.5, -0.5)
        axes.set_frame_on(False)
        axes.tick_params(length=0)
    figure.supxlabel("Median wall time. Each panel has its own scale.", fontsize=10)
    return figure


def main() -> None:
    source, picture = sys.argv[1:]
    panels = {
        title: {label: Timing(*timing) for label, timing in timings.items()}
        for title, timings in json.loads(Path(source).read_text("utf-8")).items()
    }
    draw(panels).savefig(picture, dpi=110)


if __name__ == "__main__":
    main()
