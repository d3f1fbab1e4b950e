"""A random forest with the defaults of R's randomForest, as the truth behind a table."""

from typing import NamedTuple, Self

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from probo.core.arrays import Array, Indices

_TREES = 500
_NODE_SIZE = 5


class Forest(NamedTuple):
    """The nodes of all trees in flat arrays.

    A campaign asks for one point at a time, and scikit-learn's forest would spend longer on it than the GP does.
    """

    roots: Indices
    children: Indices
    """(nodes, 2). A leaf's children are itself."""
    feature: Indices
    threshold: Array
    value: Array

    @classmethod
    def grown(cls, x: Array, y: Array, rng: np.random.Generator) -> Self:
        features, state = max(1, x.shape[1] // 3), np.random.RandomState(rng.integers(2**32))
        grower = DecisionTreeRegressor(min_samples_split=_NODE_SIZE + 1, max_features=features, random_state=state)
        # scikit-learn leaves nodes whose variance is below 1e-16 unsplit, whatever the unit.
        centre, spread = y.mean(), y.std()
        trees = [
            grower.fit(x[rows], (y[rows] - centre) / spread).tree_ for rows in rng.choice(len(y), (_TREES, len(y)))
        ]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        children = np.vstack([np.column_stack([tree.children_left, tree.children_right]) for tree in trees])
        return cls(
            roots,
            np.where(children < 0, np.arange(sum(sizes))[:, None], children + np.repeat(roots, sizes)[:, None]),
            np.concatenate([tree.feature for tree in trees]).clip(0),
            np.concatenate([tree.threshold for tree in trees]),
            centre + spread * np.concatenate([tree.value.ravel() for tree in trees]),
        )

    def __call__(self, x: Array) -> Array:
        nodes, rows = np.tile(self.roots, (len(x), 1)), np.arange(len(x))[:, None]
        while True:
            deeper = self.children[nodes, (x[rows, self.feature[nodes]] > self.threshold[nodes]).astype(int)]
            if np.array_equal(deeper, nodes):
                return np.asarray(self.value[nodes].mean(axis=1))
            nodes = deeper
