"""The peer: `extract -f length,wordfreq,aoa,subtlex_us` as a researcher would write it in pandas.

Arguments: a table like CompLex's, and the Parquet file to write.
"""

import sys
from importlib.metadata import distribution

import pandas as pd
import wordfreq

NORMS = {
    "AoA_ratings_kup.csv": ["Rating.Mean", "Dunno"],
    "subtlex_us.csv": ["FREQcount", "CDcount", "FREQlow", "Cdlow"],
}

source, output = sys.argv[1:]
table = pd.read_csv(source, sep="\t", quoting=3, na_filter=False)[["id", "token"]]
targets = table["token"].drop_duplicates()
features = pd.DataFrame({"length": targets.str.len(), "lower": targets.str.lower()})
features["zipf"] = targets.map(lambda target: wordfreq.zipf_frequency(target, "en"))
for file, columns in NORMS.items():
    path = distribution("lftk").locate_file(f"lftk/resources/{file}")
    norms = pd.read_csv(path, index_col=0, keep_default_na=False, na_values=["NA", "#N/A"])
    norms.index = norms.index.str.lower()
    features = features.join(norms.loc[~norms.index.duplicated(), columns], on="lower")
features = features.drop(columns="lower").set_axis(targets)
table.join(features, on="token").drop(columns="token").to_parquet(output)
