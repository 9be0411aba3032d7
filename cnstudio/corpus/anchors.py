"""A corpus's topics: k-means centroids, their number chosen by silhouette."""

from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from cnstudio.metrics import Floats, unit_rows

# Text embeddings have a weak silhouette, which left to itself picks two or three broad clusters.
_ANCHOR_COUNTS = (8, 12, 16, 24, 32, 48, 64)
_SILHOUETTE_SAMPLE = 5000


def choose_anchors(vectors: Floats) -> Floats:
    def silhouette(clusters: KMeans) -> float:
        return float(
            silhouette_score(
                vectors,
                clusters.labels_,
                metric="cosine",
                sample_size=_SILHOUETTE_SAMPLE,
                random_state=0,
            )
        )

    fits = (
        KMeans(count, n_init=3, random_state=0).fit(vectors)
        for count in _ANCHOR_COUNTS
        if count < len(vectors)
    )
    return unit_rows(max(fits, key=silhouette).cluster_centers_)
