import gzip
import json

import pytest

from tests.released.files import RELEASES
from tests.released.python_names import RECORDS, broken_calls, find, parameters_of


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_every_released_name_still_imports_and_takes_its_arguments(release):
    record, faults = RECORDS / f"{release.name}.json.gz", []
    for name, parameters in json.loads(gzip.decompress(record.read_bytes())).items():
        try:
            faults += [f"{name} {fault}" for fault in broken_calls(parameters, parameters_of(find(name)))]
        except (ImportError, AttributeError):
            faults.append(f"{name} is gone")
    assert faults == []


@pytest.mark.parametrize(
    ("later", "faults"),
    [
        (lambda a, b=0, extra=0, *, c, more=0: None, []),
        (lambda a, b=0, *, renamed: None, ["lost `c`", "now needs `renamed`"]),
        (lambda a, *, b=0, c: None, ["moved `b`"]),
        (lambda a, b, *, c: None, ["now needs `b`"]),
        (7, ["can no longer be called"]),
    ],
)
def test_a_change_of_arguments_is_noticed(later, faults):
    assert list(broken_calls(parameters_of(lambda a, b=0, *, c: None), parameters_of(later))) == faults
