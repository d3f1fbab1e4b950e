"""The stated limits, each above what labs bring."""

MAX_PARAMETERS = 200
MAX_OBJECTIVES = 20
MAX_CONSTRAINTS = 200
MAX_CHOICES = 5_000
MAX_CANDIDATES = 100_000
MAX_TRIALS = 20_000
MAX_BATCH = 384
MAX_POINTS = 10_000
MAX_READINGS = 10_000
MAX_METADATA_KEYS = 200
MAX_NAME_LENGTH = 500
MAX_TEXT_LENGTH = 10_000
# Squares and sums of numbers up to this size stay finite.
MAX_MAGNITUDE = 1e100
# Whole numbers up to this size are exact in floating point, and so in JSON and in spreadsheets.
MAX_INTEGER = 2**53
