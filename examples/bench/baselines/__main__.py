"""Trains and scores the baselines, and prints a Markdown table. Run it with make baselines."""

import argparse
import tempfile
from pathlib import Path

from . import beats, chord, coded, emotion, genre, key, melody, mood, period, pitch, region
from .data import Data

PARTS = {
    "chord": chord.run,
    "key": key.run,
    "melody": melody.run,
    "beats": beats.run,
    "pitch": pitch.run,
    "period": period.run,
    "genre": genre.run,
    "coded": coded.run,
    "region": region.run,
    "emotion": emotion.run,
    "mood": mood.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="baselines", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("parts", nargs="*", help=f"some of: {', '.join(PARTS)}")
    args = parser.parse_args()
    if unknown := [part for part in args.parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]}; the parts are: {', '.join(PARTS)}")
    print("| part | music | baseline | measure | figure |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        data = Data(args.data, Path(scratch))
        for part in args.parts or PARTS:
            try:
                for row in PARTS[part](data):
                    print("|", " | ".join([part, *row]), "|", flush=True)
            except FileNotFoundError as error:
                parser.exit(1, f"baselines: {error}\nmake check-data tells what DATA lacks\n")


if __name__ == "__main__":
    main()
