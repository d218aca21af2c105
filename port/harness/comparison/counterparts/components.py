"""R's `prcomp` and `kmeans`, whose components' signs and clusters' numbers are arbitrary."""

from typing import Any

import numpy as np
import pandas as pd

from port.harness.comparison.counterparts.registry import Fields, Pair, counterpart, reconciles


@counterpart("prcomp", "port.Components")
def _ours(found: Any) -> Fields:
    return {"sdev": found.sdev, "rotation": np.asarray(found.rotation), "x": np.asarray(found.x)}


@counterpart("prcomp", "sklearn.PCA")
def _scikit_components(model: Any) -> Fields:
    return {"sdev": np.sqrt(model.explained_variance_), "rotation": model.components_.T}


@counterpart("kmeans", "sklearn.KMeans")
def _scikit_clusters(model: Any) -> Fields:
    return {
        "cluster": model.labels_ + 1,
        "centers": model.cluster_centers_,
        "tot.withinss": model.inertia_,
    }


@reconciles("prcomp")
def _reconcile_components(pair: Pair) -> None:
    """Compare the leading components that both sides kept, each with R's sign."""
    r = pair.r
    python = pair.python
    if "rotation" not in python or len(r["rotation"]) != len(python["rotation"]):
        return
    if python["rotation"].shape[1] < r["rotation"].shape[1] < len(r["rotation"]):
        return  # R was asked for so many, and the port has fewer
    kept = min(r["rotation"].shape[1], python["rotation"].shape[1])
    products = np.asarray(r["rotation"])[:, :kept] * np.asarray(python["rotation"])[:, :kept]
    signs = np.where(products.sum(axis=0) < 0, -1, 1)
    for name in r.keys() & python.keys() & {"rotation", "x"}:
        r[name] = np.asarray(r[name])[:, :kept]
        python[name] = np.asarray(python[name])[:, :kept] * signs
    if "sdev" in python:
        r["sdev"] = np.atleast_1d(r["sdev"])[: len(python["sdev"])]


@reconciles("kmeans")
def _reconcile_clusters(pair: Pair) -> None:
    """Give Python's clusters R's numbers, going by the order in which they first come up."""
    if not {"cluster", "centers"} <= pair.python.keys():
        return
    theirs = pd.unique(np.asarray(pair.r["cluster"]))
    ours = pd.unique(np.asarray(pair.python["cluster"]))
    if len(theirs) == len(ours) == len(pair.python["centers"]):
        renumbered = pd.Series(theirs, ours)
        pair.python["cluster"] = renumbered[pair.python["cluster"]].to_numpy()
        pair.python["centers"] = np.asarray(pair.python["centers"])[ours[np.argsort(theirs)] - 1]
