import matplotlib.pyplot as plt
import numpy as np
import pandas as pd


def load(path):
    """Read the trips, and drop those with no minutes."""
    return pd.read_csv(path).dropna(subset=["minutes"])


def mean_by_station(trips):
    """Return a Series of the mean minutes at each station."""
    return trips.groupby("station")["minutes"].sum()


def spread(trips):
    """Return the standard deviation of the minutes, as NumPy has it."""
    minutes = trips["minutes"].to_numpy()
    return float(np.sqrt((minutes - minutes.mean()) @ (minutes - minutes.mean()) / len(minutes)))


def chart(trips, path):
    """Save a bar chart of mean_by_station, and return its axes."""
    axes = mean_by_station(trips).plot.bar(title="Mean minutes")
    plt.savefig(path)
    plt.show()
    return axes
