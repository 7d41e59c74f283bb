"""Life as plainly as it can be written: what every engine and every file is checked against."""

from collections import Counter

AROUND = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
GLIDER = {(0, 0), (1, 0), (2, 0), (2, 1), (1, 2)}
ARTICLE = GLIDER | {(4, -1), (4, -2), (4, -3)}


def step(cells, rule="B3/S23"):
    counts, _, grid = rule.partition(":")
    birth, survival = ({int(n) for n in part[1:]} for part in counts.split("/"))
    near = [(x + dx, y + dy) for x, y in cells for dx, dy in AROUND]
    votes = Counter(filter(None, (place(cell, grid) for cell in near)) if grid else near)
    return {
        cell for cell in set(votes) | cells if votes[cell] in (survival if cell in cells else birth)
    }


def place(cell, grid):
    """Where a cell lands on a grid such as T35,52, or None if it falls off."""
    if not grid:
        return cell
    landed = []
    # Golly centres the grid in file coordinates, whose rows count downward.
    for position, size in zip((cell[0], -cell[1]), map(int, grid[1:].split(",")), strict=True):
        wrapped = (position + size // 2) % size - size // 2 if size else position
        if wrapped != position and grid[0] == "P":
            return None
        landed.append(wrapped)
    return landed[0], -landed[1]


def history(cells, count, rule="B3/S23"):
    """Generations 0 to count - 1."""
    states = [set(cells)]
    while len(states) < count:
        states.append(step(states[-1], rule))
    return states


def run(cells, generations, rule="B3/S23"):
    return history(cells, generations + 1, rule)[-1]


def moved(cells, dx, dy):
    return {(x + dx, y + dy) for x, y in cells}


def within(cells, x0, x1, y0, y1):
    return {(x, y) for x, y in cells if x0 <= x <= x1 and y0 <= y <= y1}


def soup(random, width, height, density=0.4):
    return {(x, y) for x in range(width) for y in range(height) if random.random() < density}


def dyed_step(dyes, rule="B3/S23"):
    """Cells with the numbers of their parts. A tie goes to the lowest."""
    grid = rule.partition(":")[2]

    def inherited(x, y):
        near = (place((x + dx, y + dy), grid) for dx, dy in AROUND)
        votes = Counter(dyes[cell] for cell in near if cell in dyes)
        return min(votes, key=lambda dye: (-votes[dye], dye))

    return {
        cell: dyes[cell] if cell in dyes else inherited(*cell) for cell in step(set(dyes), rule)
    }


def neighbours(cells, cell, grid=""):
    return sum(place((cell[0] + dx, cell[1] + dy), grid) in cells for dx, dy in AROUND)


def clumps(cells):
    """Yield each group of cells that are linked by gaps of at most one dead cell."""
    left = set(cells)
    while left:
        clump, frontier = set(), {left.pop()}
        while frontier:
            clump |= frontier
            near = range(-2, 3)
            frontier = left & {(x + i, y + j) for x, y in frontier for i in near for j in near}
            left -= frontier
        yield clump


def is_glider(cells):
    diagonals = [(dx, dy) for dx, dy in AROUND if dx and dy]
    return len(cells) == 5 and any(run(cells, 4) == moved(cells, *way) for way in diagonals)


def without_gliders(cells):
    return set().union(*(clump for clump in clumps(cells) if not is_glider(clump)))


def periods(phases):
    """Each cell that is alive in some phase, with the least shift that leaves its life the same."""
    found = {}
    for cell in set().union(*phases):
        life = [cell in phase for phase in phases]
        found[cell] = next(n for n in range(1, len(life) + 1) if life[n:] + life[:n] == life)
    return found
