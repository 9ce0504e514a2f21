"""Sets up numba: lets compiled code call the book and the styles, and compiles without reference counts or the GIL."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import types
from numba.extending import intrinsic, overload_method, register_jitable
from numpy.typing import NDArray

from games.bots import bits, book, compiled_cache, position, styles
from games.bots.book import conventions, ducking, following, leading
from games.bots.styles import ducking as styled_ducking
from games.bots.styles import following as styled_following
from games.bots.styles import leading as styled_leading
from games.bots.styles import looking, traits

Function = TypeVar("Function", bound=Callable[..., Any])
Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

INT = types.int64
INTS = types.int64[::1]
WEIGHTS = types.int16[:, ::1]
FLOATS = types.float64[::1]
DEALS = types.int64[:, ::1]
HANDS = types.UniTuple(INT, 4)
VOID = types.void

numba.config.CACHE_DIR = str(compiled_cache.directory())
# Nothing here vectorises, and the attempt takes compile time.
numba.config.LOOP_VECTORIZE = False


def integers(named_tuple: Any) -> Any:
    return types.NamedUniTuple(INT, len(named_tuple._fields), named_tuple)


POSITION = integers(position.Position)


def inner(function: Function) -> Function:
    """Let compiled code call a function. Python can still call it too."""
    return cast(Function, register_jitable(_nrt=False, error_model="numpy", no_cfunc_wrapper=True)(function))


def entry(signature: Any) -> Callable[[Function], Function]:
    """Compile a function now, or load it from the cache. It may not allocate."""
    compiler = numba.njit(signature, cache=True, nogil=True, _nrt=False, error_model="numpy", no_cfunc_wrapper=True)
    return cast(Callable[[Function], Function], compiler)


@intrinsic
def _ones(context: Any, value: Any) -> Any:
    return INT(INT), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def _leading_zeros(context: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctlz(args[0], context.get_constant(types.boolean, False))

    return INT(INT), emit


@overload_method(types.Integer, "bit_count")
def _bit_count(value: Any) -> Any:
    def count(value: Any) -> Any:
        return _ones(value)

    return count


@overload_method(types.Integer, "bit_length")
def _bit_length(value: Any) -> Any:
    def length(value: Any) -> Any:
        return 64 - _leading_zeros(value)

    return length


_BOOK = (book, conventions, ducking, following, leading)
_STYLES = (styles, looking, traits, styled_ducking, styled_following, styled_leading)
for _module in (bits, position, *_BOOK, *_STYLES):
    for _, _function in inspect.getmembers(_module, inspect.isfunction):
        if _function.__module__ == _module.__name__:
            inner(_function)
