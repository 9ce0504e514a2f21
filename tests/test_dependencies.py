"""The lock file, and the list of private APIs in docs/development.md."""

import re
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from tests.support.service import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
RANGES = {
    canonicalize_name(each.name): each.specifier
    for each in map(Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"])
    if each.marker is None or each.marker.evaluate()
}
LOCKED = {
    canonicalize_name(name): Version(version)
    for name, version in re.findall(r"^(\S+)==(\S+)(?: ;.*)?$", (ROOT / "constraints.txt").read_text(), re.MULTILINE)
}
PRIVATE = re.findall(r"^\| `(\S+)` \|", (ROOT / "docs/development.md").read_text().split("### Private APIs")[1], re.M)


def test_every_dependency_is_locked_within_its_range():
    assert [name for name, allowed in RANGES.items() if name not in LOCKED or LOCKED[name] not in allowed] == []


@pytest.mark.parametrize("library", sorted({*PRIVATE, "openskill", "django"}))
def test_a_library_whose_private_parts_are_used_is_held_to_one_minor_version(library):
    assert f"{LOCKED[library].major}.{LOCKED[library].minor + 1}" not in RANGES[library]
