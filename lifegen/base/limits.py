"""Every size that lifegen refuses to go beyond. `docs/limits.md` lists them for users."""

CELLS = 60_000_000  # listed one by one; a macrocell pattern may hold any number
COORDINATE = 10**18  # of a listed cell, leaving room in 64 bits for differences
GENERATION = 10**60
STEPPED_GENERATIONS = 10**8  # with `history` or coloured parts, which cannot skip any
STATES = 256
RANGE = 500  # of Larger than Life, as in Golly
RULE_BYTES = 32_000_000
TRANSITIONS = 200_000  # in a table, with its variables and symmetries spelled out
TREE_ENTRIES = 8_000_000
MACROCELL_LEVEL = 256
GRID_SIDE = 2_000_000_000  # Golly's own limit
SOUP_AREA = 2**27
ARRAY_AREA = 10**9
PATTERN_BYTES = 128_000_000  # after gunzip

CONFIG_BYTES = 4_000_000
CONFIG_DEPTH = 24  # of nesting, and of `extends`
ALIASED_VALUES = 200_000

PICTURE_SIDE = 8192
SMALLEST_PICTURE_SIDE = 8
FRAMES = 1_000_000
SCENES = 1000
SECONDS = 1_000_000
AUDIO_BYTES = 500_000_000
VIDEO_FRAMES = 5_000_000  # with those that `hold` and `loop` add
FPS = (0.01, 240)
HOLD_SECONDS = 3600
PLAYS = 1000
TRAIL = 250
PANELS = 100  # in a scene
LABELS = 10_000  # in a style
FONT_BYTES = 100_000_000
TEXT_LENGTH = 500

DEFAULT_MEMORY = 1_000_000_000
