import json
import unittest
from pathlib import Path

import generate


class CorpusTest(unittest.TestCase):
    def test_the_committed_files_are_what_the_generator_writes(self):
        for name, contents in generate.files().items():
            committed = Path(__file__).with_name(name).read_text(encoding="utf-8")
            self.assertTrue(committed == contents, f"{name} is stale: run generate.py")

    def test_no_unseen_name_occurs_in_training(self):
        training = generate.files()["train.jsonl"]
        texts = " ".join(json.loads(line)["text"] for line in training.splitlines())
        self.assertEqual([name for name in generate.UNSEEN.places if name in texts], [])
