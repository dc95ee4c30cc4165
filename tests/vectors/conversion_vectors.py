"""The lists of conversions.json: moves as text, paths from points, and positions in the world.

texts     `text` is read with the y axis up or down. It gives `moves`, which are written as
          `canonical`, or else an `error`.
points    `cells` give the GridPath `bytes`, or else an `error`.
worlds    `geometry` has MapInfo's fields, with `grid` by number. Each of `to_world` is a position
          in millionths of a cell, and then its x and y in the world. Each of `to_cell` is an x and
          y in the world, and then its cell, or nothing more if that is the error `invalid`.
"""
import math
import re

from dice import one_of, pick
from messages import Entry, hexed, pb

STEPS = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]
MOST_STEPS = 2**26
SQUARE, ODD_ROWS, EVEN_ROWS, ODD_COLUMNS, EVEN_COLUMNS = range(5)
# Added before rounding down, since 0.3 / 0.1 is just under 3.
SLACK = 1e-9


def compass(y_up: bool) -> list[str]:
    return ("E NE N NW W SW S SE" if y_up else "E SE S SW W NW N NE").split()


def joined(runs: list[tuple[int, int]]) -> list[int]:
    """Moves, from directions and their counts."""
    moves: list[int] = []
    for direction, count in runs:
        if moves and moves[-1] % 8 == direction:
            moves[-1] += 8 * count
        else:
            moves.append(8 * count + direction)
    return moves


def text_entry(text: str, y_up: bool) -> Entry:
    entry = dict(name=ascii(text), text=text, y_up=y_up)
    runs = []
    for word in re.findall(r"[^,; \t-\r]+", text):
        found = re.fullmatch("([A-Za-z]+)([0-9]*)", word)
        if not found or found[1].upper() not in compass(y_up) or int(found[2] or 1) == 0:
            return dict(entry, error="malformed")
        runs.append((compass(y_up).index(found[1].upper()), int(found[2] or 1)))
        if sum(count for _, count in runs) > MOST_STEPS:
            return dict(entry, error="too-large")
    moves = joined(runs)
    canonical = ",".join(f"{compass(y_up)[move % 8]}{move // 8}" for move in moves)
    return dict(entry, moves=moves, canonical=canonical)


def texts() -> list[Entry]:
    samples = ["", " ,; ", "E1,NE6", "E1,NE2,N3,NW4,W5,SW6,S7,SE8", "e; E2 n", "NE9,NE1",
               "\tsE2\r\n\vw\f", "E007", "E67108864", "E67108865", "E67108864,W",
               "E" + "9" * 30, "E0", "3", "X1", "EN1", "NNE1", "E-1", "E+1", "E1.5", "E1e2", "E 2",
               "E1N1", "E\u0661", "E1\u00a0N1", "\u017f1", "+6,+3"]
    return [text_entry(text, y_up) for text in samples for y_up in (False, True)]


def points_entry(name: str, cells: list[tuple[int, int]]) -> Entry:
    entry = dict(name=name, cells=cells)
    steps = [(b[0] - a[0], b[1] - a[1]) for a, b in zip(cells, cells[1:])]
    if not cells or any(step not in STEPS for step in steps):
        return dict(entry, error="malformed")
    start, goal = (pb.Cell(x=x, y=y) for x, y in (cells[0], cells[-1]))
    moves = joined([(STEPS.index(step), 1) for step in steps])
    path = pb.GridPath(start=start, moves=moves, goal=goal, steps=len(steps))
    return dict(entry, bytes=hexed(path))


def points() -> list[Entry]:
    last = 2**31 - 1
    cases: dict[str, list[tuple[int, int]]] = {
        "none": [], "one": [(3, -4)], "there and back": [(0, 0), (1, 1), (0, 0)],
        "a cell twice": [(0, 0), (1, 0), (1, 0)], "a gap": [(0, 0), (2, 0)],
        "at the last cell": [(last - 1, last), (last, last)],
        "round the end of 32 bits": [(last, 0), (-last - 1, 0)]}
    for number in range(6):
        cells = cases[f"random {number}"] = [(pick(-9, 9), pick(-9, 9))]
        for _ in range(8):
            dx, dy = one_of(*STEPS)
            for _ in range(pick(1, 3)):
                cells.append((cells[-1][0] + dx, cells[-1][1] + dy))
    return [points_entry(name, cells) for name, cells in cases.items()]


def shift(grid: int, row: float) -> float:
    """Of a row of hexagons, in tiles. It changes evenly, so that a step is a straight line."""
    from_even = abs(math.remainder(row, 2))
    return (from_even if grid in (ODD_ROWS, ODD_COLUMNS) else 1 - from_even) / 2


def to_world(geometry: Entry, x: float, y: float) -> list[float]:
    grid = geometry["grid"]
    if grid in (ODD_ROWS, EVEN_ROWS):
        x += shift(grid, y)
    elif grid != SQUARE:
        y += shift(grid, x)
    x, y = x + 0.5, y + 0.5
    width, height = geometry["tile_width"] or 1, geometry["tile_height"] or 1
    if geometry["isometric"]:
        across, down = (x - y) * width / 2, (x + y) * height / 2
    else:
        across, down = x * width, y * height
    return [geometry["origin_x"] + across, geometry["origin_y"] + down]


def nearest_hexagon(grid: int, along: float, across: float) -> list[int]:
    """Of regular hexagons in the two rows that a point lies between. A tie goes to the first."""
    found = []
    for row in (math.floor(across - 0.5), math.floor(across - 0.5) + 1):
        shifted = along - shift(grid, row)
        column = math.floor(shifted + SLACK)
        dx, dy = shifted - (column + 0.5), across - (row + 0.5)
        found.append((dx * dx + dy * dy * 0.75, row, column))
    _, row, column = min(found)
    return [column, row]


def to_cell(geometry: Entry, x: float, y: float) -> list[int]:
    grid = geometry["grid"]
    across = (x - geometry["origin_x"]) / (geometry["tile_width"] or 1)
    down = (y - geometry["origin_y"]) / (geometry["tile_height"] or 1)
    if grid in (ODD_ROWS, EVEN_ROWS):
        cell = nearest_hexagon(grid, across, down)
    elif grid != SQUARE:
        cell = nearest_hexagon(grid, down, across)[::-1]
    elif geometry["isometric"]:
        cell = [math.floor(down + across + SLACK), math.floor(down - across + SLACK)]
    else:
        cell = [math.floor(across + SLACK), math.floor(down + SLACK)]
    return cell if all(-2**31 <= number < 2**31 for number in cell) else []


def world_entry(grid: int, isometric: bool, scale: tuple[float, float, float, float]) -> Entry:
    geometry = dict(zip(("tile_width", "tile_height", "origin_x", "origin_y"), scale),
                    isometric=isometric, grid=grid)
    positions = [(x * 10**6, y * 10**6) for x, y in ((0, 0), (1, 1), (2, -3), (-1, 2))]
    positions += [(pick(-9 * 10**6, 9 * 10**6), pick(-9 * 10**6, 9 * 10**6)) for _ in range(8)]
    samples = [[x, y, *to_world(geometry, x / 10**6, y / 10**6)] for x, y in positions]
    places = [sample[2:] for sample in samples]
    places += [to_world(geometry, x, y) for x, y in ((0.5, 0), (2.5, 2.5), (-1, -0.5), (0, 3e9))]
    places += [[0.3, 0.3], [-1e300, 0]]
    return dict(name=f"grid {grid}{', isometric' * isometric}, tiles of {scale[0]}",
                geometry=geometry, to_world=samples,
                to_cell=[[x, y, *to_cell(geometry, x, y)] for x, y in places])


def lists() -> dict[str, list[Entry]]:
    shapes = [(grid, False) for grid in range(5)] + [(SQUARE, True)]
    scales = [(0, 0, 0, 0), (64, 24, -96.5, 1000), (0.1, 0.1, 0, 0)]
    return dict(texts=texts(), points=points(),
                worlds=[world_entry(*shape, scale) for shape in shapes for scale in scales])
