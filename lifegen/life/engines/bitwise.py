"""What the compiled engines share: Life on 64 cells at once, and counters for their threads."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from lifegen.base.compiling import inlined
from lifegen.life.engines import circuits

Word = Any  # 64 cells of a row, the leftmost in the lowest bit

ZERO, ONE = np.uint64(0), np.uint64(1)
CONWAY_MASKS = (1 << 3, 1 << 2 | 1 << 3)
THREADS: int = numba.config.NUMBA_NUM_THREADS  # all cores, unless that variable is set


@intrinsic  # type: ignore[untyped-decorator]
def count_ones(context: Any, word: Any) -> Any:
    return numba.int64(word), lambda _, builder, __, args: builder.ctpop(args[0])


def _atomic(operation: Callable[..., Any]) -> Callable[..., Any]:
    """Code for an operation on one element of an array that threads share."""

    def generate(target: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = target.make_array(signature.args[0])(target, builder, args[0])
        return operation(builder, builder.gep(array.data, [args[1]]), *args[2:])

    return generate


@intrinsic  # type: ignore[untyped-decorator]
def atomic_read(context: Any, counters: Any, index: Any) -> Any:
    code = _atomic(lambda builder, at: builder.load_atomic(at, "seq_cst", 8))
    return numba.int64(counters, numba.int64), code


@intrinsic  # type: ignore[untyped-decorator]
def atomic_add(context: Any, counters: Any, index: Any, amount: Any) -> Any:
    code = _atomic(lambda builder, at, amount: builder.atomic_rmw("add", at, amount, "seq_cst"))
    return numba.int64(counters, numba.int64, numba.int64), code


@intrinsic  # type: ignore[untyped-decorator]
def atomic_swap(context: Any, counters: Any, index: Any, old: Any, new: Any) -> Any:
    """Replace a value if it is still `old`, and say whether it was."""

    def swap(builder: Any, at: Any, old: Any, new: Any) -> Any:
        return builder.extract_value(builder.cmpxchg(at, old, new, "seq_cst"), 1)

    return numba.boolean(counters, numba.int64, numba.int64, numba.int64), _atomic(swap)


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(context: Any, array: Any, offset: Any) -> Any:
    """Start to bring a byte of an array into the cache, without waiting for it."""

    def generate(target: Any, builder: Any, signature: Any, args: Any) -> None:
        data = target.make_array(signature.args[0])(target, builder, args[0]).data
        address = builder.gep(builder.bitcast(data, cgutils.voidptr_t), [args[1]])
        options = [cgutils.int32_t(n) for n in (0, 3, 1)]  # for reading, to be kept, of data
        kind = ir.FunctionType(ir.VoidType(), [address.type, *3 * [cgutils.int32_t]])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(function, [address, *options])

    return numba.void(array, numba.int64), generate


@inlined
def lowest_one(word: Word) -> Any:
    """The position of the lowest set bit."""
    return count_ones(~word & (word - ONE))


@inlined
def scramble(value: Any) -> Any:
    """A hash with every bit of `value` mixed into both halves."""
    value = np.uint64(value) * np.uint64(0x9E3779B97F4A7C15)
    value = (value ^ value >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
    return np.int64(value ^ value >> np.uint64(32))


@inlined
def add_three(a: Word, b: Word, c: Word) -> tuple[Word, Word]:
    """The ones and the twos of a + b + c, in each of 64 columns."""
    return a ^ b ^ c, (a & b) | (c & (a ^ b))


def scratch_for(threads: int, word: type[np.unsignedinteger]) -> Any:
    """For each thread, where the sums of rows or the signals of a circuit go."""
    scratch = np.zeros((threads, circuits.SCRATCH), word)
    scratch[:, circuits.ONES :][:, : circuits.STRIDE] = np.iinfo(word).max
    return scratch


@inlined
def run_circuit(gates: Any, scratch: Any, rows: int) -> None:
    for gate in range(len(gates)):
        result = scratch[np.uint64(gates[gate, 0]) :]
        cell = scratch[np.uint64(gates[gate, 1]) :]
        alive = scratch[np.uint64(gates[gate, 2]) :]
        dead = scratch[np.uint64(gates[gate, 3]) :]
        for row in range(rows):
            result[row] = dead[row] ^ (cell[row] & (alive[row] ^ dead[row]))


@inlined
def next_row(alive: Word, ones: Any, twos: Any, row: int, masks: Any, is_conway: bool) -> Word:
    """The next state of a row, from the sums across three cells in rows `row` to `row + 2`."""
    bit0, carry = add_three(ones[row], ones[row + 1], ones[row + 2])
    pairs, fours = add_three(twos[row], twos[row + 1], twos[row + 2])
    bit1, bit2, bit3 = pairs ^ carry, fours ^ (pairs & carry), fours & pairs & carry
    # These totals include the cell itself.
    if is_conway:
        return (bit0 & bit1 & ~bit2) | (alive & ~bit0 & ~bit1 & bit2)
    born, kept = ZERO, ZERO
    for total in range(10):
        matches = (bit0 if total & 1 else ~bit0) & (bit1 if total & 2 else ~bit1)
        matches &= (bit2 if total & 4 else ~bit2) & (bit3 if total & 8 else ~bit3)
        born |= matches & np.uint64(-(masks[0] >> total & 1))
        kept |= matches & np.uint64(-(masks[1] << 1 >> total & 1))
    return (alive & kept) | (~alive & born)
