#!/usr/bin/env python3
"""Writes a corpus's manifest to another folder, with the pictures that left-out.toml names marked as disputed.

tools/leave_out.py CORPUS FOLDER
"""

import argparse
import json
import tomllib
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    corpus = arguments.corpus.resolve()
    reasons = tomllib.loads(Path(__file__).with_name("left-out.toml").read_text())[corpus.name]

    cases = json.loads((corpus / "manifest.json").read_text())
    for case in cases:
        case["file"] = str(corpus / case["file"])
        for reference in case["refs"]:
            if reference["png"] in reasons:
                reference["disputed"] = reasons.pop(reference["png"])
                print(f"left out {reference['png']}: {reference['disputed']}")
            reference["png"] = str(corpus / reference["png"])
    if reasons:
        raise SystemExit(f"{corpus} has no such pictures: {', '.join(reasons)}")

    arguments.folder.mkdir(parents=True, exist_ok=True)
    kept = [case for case in cases if any("disputed" not in reference for reference in case["refs"])]
    (arguments.folder / "manifest.json").write_text(json.dumps(kept))


if __name__ == "__main__":
    main()
