"""Keeping totals equal to their parts. Figures have a row for each series, a column a period."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tourcast_core.series import Flags, Floats, Integers

# Below this share of its usual size, a forecast no longer shows how to share out an increase.
_ALL_BUT_SHUT = 0.05


def is_shut(size: Floats, usual: Floats, change: Floats | float) -> Flags:
    """Whether a change must be shared by usual sizes, as the figures are next to nothing."""
    return np.asarray(size <= _ALL_BUT_SHUT * usual * np.greater(change, 0))


@dataclass(frozen=True, eq=False)
class Split:
    """The rows of a total and of its parts, the last of which is the remainder."""

    total: int
    parts: Integers


class Tree:
    """`splits` run bottom up. A total's first split leads; any others are brought into line.

    `known` marks actuals, which never move. `floors` are each row's lowest possible figure, and
    `shape` is its usual size in each period.
    """

    def __init__(self, splits: Sequence[Split], known: Flags, floors: Floats, shape: Floats):
        self.splits, self.known, self.floors, self.shape = splits, known, floors, shape
        self.leading: dict[int, Split] = {}
        self._leaves: dict[int, Integers] = {}
        sides: dict[int, list[Integers]] = defaultdict(list)
        for split in splits:
            leaves = np.concatenate([self.leaves(part) for part in split.parts.tolist()])
            sides[split.total].append(leaves)
            self.leading.setdefault(split.total, split)
            self._leaves.setdefault(split.total, leaves)
        self.crossed = {total: found for total, found in sides.items() if len(found) > 1}
        self.ranks = np.zeros(len(known), dtype=np.int64)  # 0 for a series that is no total
        self.tops = np.ones(len(known), dtype=bool)
        for split in splits:
            self.ranks[split.total] = max(
                self.ranks[split.total], self.ranks[split.parts].max() + 1
            )
            self.tops[split.parts] = False

    def leaves(self, row: int) -> Integers:
        """The rows that are no totals and add up to this one."""
        return self._leaves[row] if row in self._leaves else np.array([row])

    def spread(self, values: Floats, rows: Integers, change: Floats, held: Flags) -> None:
        """Share a change in each period among the `rows` not `held`, as far as floors allow."""
        sizes, shape = np.maximum(values[rows], 0.0) * ~held[rows], self.shape[rows] * ~held[rows]
        room = np.where(is_shut(sizes.sum(axis=0), shape.sum(axis=0), change), shape, sizes)
        shares = room / np.maximum(room.sum(axis=0), 1e-300)
        values[rows] = np.maximum(values[rows] + shares * change, self.floors[rows, None])

    def settle(self, values: Floats, held: Flags, changed: bool = True) -> None:
        """Make every total follow its parts, in place.

        Where a total is split in several ways, the split that has `changed` sets it.
        """
        # A second pass carries a higher total's change into the other splits of a lower one.
        for total, sides in 2 * list(self.crossed.items()):
            sums = np.array([values[leaves].sum(axis=0) for leaves in sides])
            moved = np.abs(sums - values[total]).argmax(axis=0) * changed
            agreed = np.where(self.known[total], values[total], np.choose(moved, sums))
            values[total], leaves, counts = agreed, *np.unique(np.hstack(sides), return_counts=True)
            for side, reached in zip(sides, sums, strict=True):
                self.spread(
                    values, np.intersect1d(side, leaves[counts == 1]), agreed - reached, held
                )
        for split in self.splits:
            total, reached = split.total, values[split.parts].sum(axis=0)
            if self.leading[total] is split:
                free = ~self.known[total]
                values[total, free] = np.maximum(reached[free], self.floors[total])
            gap = values[total] - reached
            values[split.parts[-1]] += gap * (np.abs(gap) > 1e-11 * np.abs(reached))
