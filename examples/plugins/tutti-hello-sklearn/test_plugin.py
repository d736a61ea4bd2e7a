import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import tutti_testing

PLUGIN = Path(__file__).with_name("plugin.py")


def tune(start: int, step: int) -> str:
    return " ".join(str(start + step * (i % 2)) for i in range(20))


class TestPlugin(unittest.TestCase):
    def test_it_learns_to_tell_steps_from_leaps(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            for label, steps in {"steps": [1, 2, -1, -2, 2], "leaps": [5, 7, -5, -7, 9]}.items():
                Path(folder, label).mkdir()
                for i, step in enumerate(steps):
                    Path(folder, label, f"{i}.mid").write_bytes(tutti_testing.midi(tune(60 + i, step)))
            model = str(Path(folder, "model.pickle"))
            subprocess.run(["tutti", "features", "--out", "features.csv", "steps", "leaps"], cwd=folder, check=True)
            train = PLUGIN.absolute().with_name("train.py")
            subprocess.run([sys.executable, train, "features.csv", "--out", model], cwd=folder, check=True)

            self.assertEqual(tutti_testing.play(PLUGIN, tune(50, -9), model=model).summary("label")["label"], "leaps")
            tutti_testing.check(PLUGIN, model=model)


if __name__ == "__main__":
    unittest.main()
