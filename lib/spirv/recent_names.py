"""Names that the source uses and the oldest supported grammar (SDK 1.3.239) lacks.

They let the code compile against that grammar. A module that uses one is then passed through unchanged.
"""

RECENT_NAMES: dict[str, dict[str, int]] = {}
