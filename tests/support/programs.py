"""Finds the programs that some tests need."""

import os
import shutil

import pytest


def require(*names, advice=None):
    """The path of the first of these that is installed. Without one the test is skipped, or in CI it fails."""
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice or f"Install {names[0]}, as .ci/run does.")
    return path
