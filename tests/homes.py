"""Homes for tests."""

import os
import shutil


def linked_copy(home, folder):
    unlocked = shutil.ignore_patterns("*.lock")
    return shutil.copytree(home, folder / "home", copy_function=os.link, ignore=unlocked)
