"""Networks of one hidden layer, whose inputs are small whole numbers.

Each fact picks a row of weights, the rows are added, and the positive sums are the hidden layer. It is written as
vector code, because numba leaves such loops scalar. `weights` is always a contiguous int16 array, `COLUMNS` wide.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from games.bots.engine.jit import INT
from games.bots.styles.traits import STYLES

COLUMNS = 64
SCALE = 256
"""Weights are whole numbers, this many to one, so that their sums are the same on every processor."""
VALUES = 16
"""Each fact is less than this, and has a row for each of its values."""
_SHORT, _WORD = ir.IntType(16), ir.IntType(32)
_ROW, _WIDE_ROW = ir.VectorType(_SHORT, COLUMNS), ir.VectorType(_WORD, COLUMNS)


@intrinsic
def score(context: Any, weights: Any, first_row: Any, facts: Any) -> Any:
    """Returns the first half of the hidden layer, less the second half."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        hidden = _hidden(builder, context.make_array(weights)(context, builder, args[0]), args[1], args[2])
        return _dot(builder, hidden, _ROW([1] * (COLUMNS // 2) + [-1] * (COLUMNS // 2)))

    return INT(weights, INT, facts), emit


@intrinsic
def score_by_style(context: Any, weights: Any, first_row: Any, facts: Any) -> Any:
    """Returns a score for each style: the hidden layer times that style's row. Those rows follow the facts' own."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(weights)(context, builder, args[0])
        hidden = _hidden(builder, array, args[1], args[2])
        rows = (_row(builder, array, args[1], len(facts) * VALUES + style) for style in range(STYLES))
        return context.make_tuple(builder, signature.return_type, [_dot(builder, hidden, row) for row in rows])

    return types.UniTuple(INT, STYLES)(weights, INT, facts), emit


def _row(builder: Any, weights: Any, number: Any, further: int) -> Any:
    table = builder.bitcast(weights.data, _ROW.as_pointer())
    row = builder.gep(table, [builder.add(number, number.type(further))], source_etype=_ROW)
    return builder.load(row, align=2, typ=_ROW)


def _hidden(builder: Any, weights: Any, first_row: Any, facts: Any) -> Any:
    sums = zeros = _ROW([0] * COLUMNS)
    for index in range(len(facts.type)):
        number = builder.add(first_row, builder.extract_value(facts, index))
        sums = builder.add(sums, _row(builder, weights, number, index * VALUES))
    return builder.select(builder.icmp_signed(">", sums, zeros), sums, zeros)


def _dot(builder: Any, first: Any, second: Any) -> Any:
    products = builder.mul(builder.sext(first, _WIDE_ROW), builder.sext(second, _WIDE_ROW))
    add_up = builder.module.declare_intrinsic(
        f"llvm.vector.reduce.add.v{COLUMNS}i32", fnty=ir.FunctionType(_WORD, [_WIDE_ROW])
    )
    return builder.sext(builder.call(add_up, [products]), ir.IntType(64))
