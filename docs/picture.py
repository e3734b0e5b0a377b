"""Draws the README's picture from a run in an 80-column terminal: `python docs/picture.py`."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import sys
import termios
from contextlib import suppress
from html import escape
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PICTURE = ROOT / "docs" / "output.svg"
COLUMNS, CELL_WIDTH, LINE_HEIGHT, MARGIN = 80, 8.4, 19, 16
COLOURS = {"1": "#ffffff", "1;31": "#ff7b72", "1;34": "#79a6ff", "1;36": "#56d4dd"}


def terminal_output(*arguments: str) -> str:
    screen, device = pty.openpty()
    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 24, COLUMNS, 0, 0))
    command = [sys.executable, "-m", "iterlint", *arguments]
    output = b""
    with subprocess.Popen(command, stdout=device, cwd=ROOT, env={"TERM": "xterm"}):
        os.close(device)
        with suppress(OSError):  # Linux reports the end of a terminal as an error.
            while chunk := os.read(screen, 4096):
                output += chunk
    os.close(screen)
    return output.decode()


def _span(styled: re.Match[str]) -> str:
    return f'<tspan fill="{COLOURS[styled[1]]}" font-weight="bold">{styled[2]}</tspan>'


def picture() -> str:
    lines = ["$ iterlint examples", *terminal_output("--no-cache", "examples").splitlines()]
    width, height = COLUMNS * CELL_WIDTH + 2 * MARGIN, len(lines) * LINE_HEIGHT + 2 * MARGIN
    rows = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height}" '
        'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="14" fill="#c9d1d9">',
        '<rect width="100%" height="100%" rx="8" fill="#161b22"/>',
    ]
    for number, line in enumerate(lines, 1):
        text = re.sub(r"\x1b\[([\d;]+)m(.*?)\x1b\[0m", _span, escape(line, quote=False))
        y = MARGIN + number * LINE_HEIGHT - 5
        rows.append(f'<text x="{MARGIN}" y="{y}" xml:space="preserve">{text}</text>')
    return "\n".join([*rows, "</svg>\n"])


if __name__ == "__main__":
    PICTURE.write_text(picture(), encoding="utf-8")
