"""A small bot that speaks the Tetris Bot Protocol: it puts each piece low, and avoids leaving gaps.

    bottomwell sweep --outside 'low=python3 examples/low_bot.py' --player average,low --games 20
"""

import json
import sys
from typing import Any

Cell = tuple[int, int]
Message = dict[str, Any]

WIDTH = 10
FACINGS = ["north", "east", "south", "west"]
# Each piece's cells around its centre, when it faces north.
SHAPES: dict[str, list[Cell]] = {
    "I": [(-1, 0), (0, 0), (1, 0), (2, 0)],
    "O": [(0, 0), (1, 0), (0, 1), (1, 1)],
    "T": [(-1, 0), (0, 0), (1, 0), (0, 1)],
    "S": [(-1, 0), (0, 0), (0, 1), (1, 1)],
    "Z": [(-1, 1), (0, 1), (0, 0), (1, 0)],
    "J": [(-1, 0), (0, 0), (1, 0), (-1, 1)],
    "L": [(-1, 0), (0, 0), (1, 0), (1, 1)],
}


def cells_of(location: Message) -> list[Cell]:
    shape = SHAPES[location["type"]]
    for _ in range(FACINGS.index(location["orientation"])):
        shape = [(y, -x) for x, y in shape]
    return [(location["x"] + x, location["y"] + y) for x, y in shape]


class Bot:
    def __init__(self, start: Message) -> None:
        self.filled = {(x, y) for y, row in enumerate(start["board"]) for x, cell in enumerate(row) if cell}
        self.queue: list[str] = start["queue"]

    def suggest(self, extra: Message) -> list[Message]:
        """Every straight drop, best first. `extra` is what Bottomwell adds: here, where the ore is."""
        heights = [max((y + 1 for at, y in self.filled if at == x), default=0) for x in range(WIDTH)]
        ore_rows = {y for y, row in enumerate(extra.get("rows", [])) if "*" in row}
        rated: list[tuple[int, Message]] = []
        for facing in FACINGS:
            for x in range(WIDTH):
                location: Message = {"type": self.queue[0], "orientation": facing, "x": x, "y": 0}
                if all(0 <= at < WIDTH for at, _ in cells_of(location)):
                    location["y"] = max(heights[at] - y for at, y in cells_of(location))
                    cells = cells_of(location)
                    gaps = sum(y > heights[at] and (at, y - 1) not in cells for at, y in cells)
                    rated.append((sum(y - (y in ore_rows) for _, y in cells) + 12 * gaps, location))
        rated.sort(key=lambda pair: pair[0])
        return [{"location": location, "spin": "none"} for _, location in rated]

    def play(self, move: Message) -> None:
        self.queue.pop(0)
        self.filled.update(cells_of(move["location"]))
        full = {y for _, y in self.filled if all((x, y) in self.filled for x in range(WIDTH))}
        self.filled = {(x, y - sum(row < y for row in full)) for x, y in self.filled if y not in full}


def send(message: Message) -> None:
    print(json.dumps(message), flush=True)


def main() -> None:
    send({"type": "info", "name": "Low", "version": "1", "author": "Bottomwell", "features": []})
    bot: Bot | None = None
    for line in sys.stdin:
        message: Message = json.loads(line)
        match message["type"]:
            case "rules":
                send({"type": "ready"})
            case "start":
                bot = Bot(message)
            case "suggest" if bot:
                send({"type": "suggestion", "moves": bot.suggest(message.get("bottomwell", {}))})
            case "play" if bot:
                bot.play(message["move"])
            case "new_piece" if bot:
                bot.queue.append(message["piece"])
            case "stop":
                bot = None
            case "quit":
                return


if __name__ == "__main__":
    main()
