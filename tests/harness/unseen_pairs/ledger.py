import numpy as np
import pandas as pd


def ledger(shop, units, price, minimum):
    sales = pd.DataFrame({"shop": shop, "units": units, "price": price})
    typical = sales["price"].median()
    sales["price"] = sales["price"].fillna(typical)
    large = sales[sales["units"] >= minimum]
    large = large.assign(revenue=large["units"] * large["price"])
    totals = large.groupby("shop")[["revenue", "units"]].sum()
    ranked = totals.sort_values("revenue", ascending=False)
    unit_price = ranked["revenue"] / ranked["units"]
    running = ranked["revenue"].cumsum()
    running /= ranked["revenue"].sum()
    names = ranked.index.tolist()
    return {"shop": names, "unit_price": unit_price.to_numpy(), "share": running.to_numpy()}


ARGUMENTS = (
    ["b", "a", "c", "a", "b", "c", "d", "a", "d"],
    np.array([3.0, 1, 7, 2, 5, 4, 9, 6, 1]),
    np.array([2.5, 9.0, np.nan, 4.2, 3.1, 6.4, 1.7, np.nan, 3.3]),
    2.0,
)
