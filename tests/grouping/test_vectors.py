import numpy as np

from claimdesk.arrays import unit
from claimdesk.grouping.vectors import Vectors, as_bytes


def test_the_search_gives_what_sorting_every_product_gives():
    random = np.random.default_rng(0)
    exact = unit(random.normal(size=(9000, 384)))
    exact[::100] = exact[0]
    rows, vectors = as_bytes(exact), Vectors()
    for part in np.array_split(rows, 7):
        vectors.extend(part)
    products = rows[:20].astype(int) @ rows.astype(int).T
    expected = np.argsort(-products, axis=1, kind="stable")[:, :30]
    assert np.array_equal(vectors.nearest(rows[:20], 30), expected)
    assert np.allclose(vectors.cosines(np.arange(9000), rows[1]), exact @ exact[1], atol=0.01)
