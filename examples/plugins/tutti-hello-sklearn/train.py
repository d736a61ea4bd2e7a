#!/usr/bin/env python3
"""Fits a classifier to the output of tutti features. A file's label is the name of its folder."""

import argparse
import csv
import pickle
import sys
from collections import Counter
from pathlib import Path

from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from plugin import FEATURES, MODEL

FOLDS = 5


def read(path: Path) -> tuple[list[list[float]], list[str]]:
    """Returns each file's values, in the order that the plugin gets them, and its label."""
    with path.open(newline="", encoding="utf-8-sig") as file:
        table = csv.DictReader(file)
        columns = []
        for name in (feature.split("@")[0] for feature in FEATURES):
            found = [column for column in table.fieldnames or [] if column.startswith(name + ".")]
            if not found:
                sys.exit(f"{path} has no columns of {name}: write it with tutti features --out FILE.csv MUSIC")
            columns += found
        rows = [row for row in table if row[columns[0]]]  # those of another medium are empty
    return [[float(row[column]) for column in columns] for row in rows], [Path(row["file"]).parent.name for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", type=Path, help="a CSV file that tutti features wrote")
    parser.add_argument("--out", type=Path, default=MODEL, help="the model to write")
    parser.add_argument("--force", action="store_true", help="replace it if it exists")
    args = parser.parse_args()
    if args.out.exists() and not args.force:
        sys.exit(f"{args.out} already exists: pass --force to replace it")

    values, labels = read(args.features)
    counts = Counter(labels)
    if len(counts) < 2 or min(counts.values()) < FOLDS:
        sys.exit(f"training needs two folders or more, each with {FOLDS} files or more, but has {dict(counts)}")
    classifier = make_pipeline(StandardScaler(), LogisticRegression(C=0.1, class_weight="balanced", max_iter=1000))
    accuracy = cross_val_score(classifier, values, labels, cv=FOLDS, scoring="balanced_accuracy").mean()
    args.out.write_bytes(pickle.dumps(classifier.fit(values, labels)))
    print(f"wrote {args.out}: {len(labels)} files, cross-validated balanced accuracy {accuracy:.1%}")


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(str(error))
