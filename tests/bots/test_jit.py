"""The settings of numba that `jit` relies on and that numba doesn't document."""

from pathlib import Path

import numba
import numpy as np
import pytest
from numba.core.errors import NumbaError

from games.bots import compiled_cache
from games.bots.engine import jit, solver


def test_machine_code_is_cached_in_the_bots_own_directory():
    assert Path(solver.solve_each.stats.cache_path).is_relative_to(compiled_cache.directory())


def test_compiled_code_has_no_reference_counts_and_so_cannot_allocate():
    def allocate(size):
        return len(np.empty(size))

    assert numba.njit(allocate)(3) == 3
    with pytest.raises(NumbaError):
        jit.entry(jit.INT(jit.INT))(allocate)
