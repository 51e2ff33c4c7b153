#!/usr/bin/env python3
"""Clicks and types through the program's HTML pages in headless Chromium.

The tests are in pages/, a file for each kind of page. Arguments are those of unittest, such as `-k zoom`.
FILLRATE names the program (target/debug/fillrate by default), and CHROMIUM the browser (`chromium` on the path).
"""

import sys
import unittest
from pathlib import Path

if __name__ == "__main__":
    tools = Path(__file__).resolve().parent
    unittest.main(module=None, argv=[sys.argv[0], "discover", f"-s{tools / 'pages'}", f"-t{tools}", *sys.argv[1:]])
