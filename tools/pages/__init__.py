"""Tests of the HTML pages in headless Chromium. `tools/test_pages.py` runs them."""
