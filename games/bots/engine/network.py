"""A network of one hidden layer, whose inputs are small whole numbers.

Each fact picks a row of weights, and the rows are added. The score is the positive sums of the first half of the
columns, less those of the second. It is written as vector code, because numba leaves such loops scalar.
"""

from typing import Any

from llvmlite import ir
from numba.extending import intrinsic

from games.bots.engine.jit import INT

COLUMNS = 32
VALUES = 16
"""Each fact is less than this, and has a row for each of its values."""
_SHORT, _WORD = ir.IntType(16), ir.IntType(32)
_ROW, _WIDE_ROW = ir.VectorType(_SHORT, COLUMNS), ir.VectorType(_WORD, COLUMNS)


@intrinsic
def score(context: Any, weights: Any, first_row: Any, facts: Any) -> Any:
    """Evaluates the network for a tuple of integer `facts`. `weights` is a contiguous int16 array, `COLUMNS` wide."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        table = builder.bitcast(context.make_array(weights)(context, builder, args[0]).data, _ROW.as_pointer())
        sums = zeros = _ROW([0] * COLUMNS)
        for index in range(len(facts)):
            first = builder.add(args[1], args[1].type(index * VALUES))
            row = builder.gep(table, [builder.add(first, builder.extract_value(args[2], index))], source_etype=_ROW)
            sums = builder.add(sums, builder.load(row, align=2, typ=_ROW))
        positive = builder.sext(builder.select(builder.icmp_signed(">", sums, zeros), sums, zeros), _WIDE_ROW)
        signed = builder.mul(positive, _WIDE_ROW([1] * (COLUMNS // 2) + [-1] * (COLUMNS // 2)))
        add_up = builder.module.declare_intrinsic(
            f"llvm.vector.reduce.add.v{COLUMNS}i32", fnty=ir.FunctionType(_WORD, [_WIDE_ROW])
        )
        return builder.sext(builder.call(add_up, [signed]), ir.IntType(64))

    return INT(weights, INT, facts), emit
