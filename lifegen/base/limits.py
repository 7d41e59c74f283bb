"""Lists the sizes that lifegen refuses to go beyond. `docs/limits.md` lists them for users.

Each is the most that is allowed, unless its name says otherwise.
"""

# Patterns and rules
CELLS = 60_000_000  # listed one by one; a macrocell pattern may hold any number
COORDINATE = 10**18  # of a listed cell, leaving room in 64 bits for differences
GENERATION = 10**60
STEPPED_GENERATIONS = 10**8  # with `history` or coloured parts, which cannot skip any
STATES = 256  # of a rule
RANGE = 500  # of Larger than Life, as in Golly
RULE_BYTES = 32_000_000
TRANSITIONS = 200_000  # in a table, with its variables and symmetries spelled out
TREE_ENTRIES = 8_000_000  # in one level of a rule tree
MACROCELL_LEVEL = 256  # A pattern of level n is 2**n cells wide.
GRID_SIDE = 2_000_000_000  # of a bounded grid, as in Golly
SOUP_AREA = 2**27
ARRAY_AREA = 10**9  # for `Colony.to_array`
PATTERN_BYTES = 128_000_000  # after gunzip
CENSUS_CELLS = 2_000_000  # in a colony that is split into objects
OBJECT_SIZE = 10_000  # cells, and cells across; anything larger has the kind `unknown`
OBJECT_PERIOD = 256  # likewise

# Boards from other programs
BOARD_CELLS = 2**26  # in one board
BOARD_BYTES = 2_000_000_000  # that a .npz unpacks to, or that an iterator with no length gives
ENDLESS_BOARDS = 20_000  # from an iterator, if the config gives no length
SERIES_BYTES = 64_000_000  # in a file of series

# Configs
CONFIG_BYTES = 4_000_000
CONFIG_DEPTH = 24  # of nesting, and of `extends`
VARIANTS = 10_000  # that `vary` makes
ALIASED_VALUES = 200_000  # that YAML's aliases stand for

# Outputs
PICTURE_SIDE = 8192  # pixels
SMALLEST_PICTURE_SIDE = 8
FRAMES = 1_000_000
SCENES = 1000
SECONDS = 1_000_000  # in a `duration`
VIDEO_FRAMES = 5_000_000  # with those that `hold` and `loop` add
FPS = (0.01, 240)  # the least and the most
HOLD_SECONDS = 3600
PLAYS = 1000
REMOVED_BOXES = 1000  # in a scene
TIMED_TEXTS = 1000  # in a list of titles or captions
TRAIL = 250  # generations
PANELS = 100  # in a scene
LABELS = 10_000  # in a style
FONT_BYTES = 100_000_000
TEXT_LENGTH = 500  # characters in a title, caption, card or label

# Sound and subtitles
AUDIO_BYTES = 500_000_000  # in one file
TRACKS = 100  # in `output.audio`
VOICES = 500  # in a film
VOLUME = 100  # a factor on a track's loudness
SUBTITLE_BYTES = 10_000_000  # in one file
CUES = 50_000  # in one file
SPEECH_LENGTH = 20_000  # characters in a scene's `says`

DASK_FILE_BYTES = 500_000_000  # in a file of sound or boards that travels with a job
DEFAULT_MEMORY = 1_000_000_000  # bytes that an engine may use, unless the `memory` key is given
