"""Provides what the Numba kernels share: Life on 64 cells at once, hashing, and atomic counters.

A *word* is one row of 64 cells in a `uint64`, with the leftmost cell in the lowest bit. Numbers are
*bit-sliced*: one word holds the ones digit for all 64 columns, and another the twos digit. A few
logical operations then add up the neighbours of every cell in a row.

The functions marked `@intrinsic` give kernels processor instructions that Numba lacks. Each returns
a signature and a function that emits LLVM code. Kernels call them without the `context` argument.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from lifegen.base.compiling import inlined
from lifegen.life.engines import circuits

Word = Any  # 64 cells of a row, the leftmost in the lowest bit

ZERO, ONE = np.uint64(0), np.uint64(1)
CONWAY_MASKS = (1 << 3, (1 << 2) | (1 << 3))  # B3/S23, as in `circuits.Program`
THREADS: int = numba.config.NUMBA_NUM_THREADS  # all cores, unless that variable is set


@intrinsic  # type: ignore[untyped-decorator]
def count_ones(context: Any, word: Any) -> Any:
    """Return the number of set bits in a word."""

    def generate(target: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return numba.int64(word), generate


def _make_atomic_generator(operation: Callable[..., Any]) -> Callable[..., Any]:
    """Return a code generator that applies `operation` to the address of `array[index]`.

    The array and the index are the intrinsic's first two arguments. The rest go to `operation`.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, args[0])
        return operation(builder, builder.gep(array.data, [args[1]]), *args[2:])

    return generate


@intrinsic  # type: ignore[untyped-decorator]
def atomic_read(context: Any, counters: Any, index: Any) -> Any:
    """Return the value of a counter that other threads may be changing."""
    code = _make_atomic_generator(
        lambda builder, address: builder.load_atomic(address, "seq_cst", 8)
    )
    return numba.int64(counters, numba.int64), code


@intrinsic  # type: ignore[untyped-decorator]
def atomic_add(context: Any, counters: Any, index: Any, amount: Any) -> Any:
    """Add to a counter in one indivisible step, and return its value from before."""
    code = _make_atomic_generator(
        lambda builder, address, amount: builder.atomic_rmw("add", address, amount, "seq_cst")
    )
    return numba.int64(counters, numba.int64, numba.int64), code


@intrinsic  # type: ignore[untyped-decorator]
def compare_and_swap(context: Any, counters: Any, index: Any, old: Any, new: Any) -> Any:
    """Set a counter to `new` if it is still `old`, and return whether it was."""

    def swap(builder: Any, address: Any, old: Any, new: Any) -> Any:
        return builder.extract_value(builder.cmpxchg(address, old, new, "seq_cst"), 1)

    code = _make_atomic_generator(swap)
    return numba.boolean(counters, numba.int64, numba.int64, numba.int64), code


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(context: Any, array: Any, offset: Any) -> Any:
    """Start to bring a byte of an array into the cache, without waiting for it."""

    def generate(target: Any, builder: Any, signature: Any, args: Any) -> None:
        data = target.make_array(signature.args[0])(target, builder, args[0]).data
        address = builder.gep(builder.bitcast(data, ir.IntType(8).as_pointer()), [args[1]])
        for_reading, keep_in_all_caches, is_data = 0, 3, 1  # as LLVM numbers them
        options = [ir.IntType(32)(n) for n in (for_reading, keep_in_all_caches, is_data)]
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in (address, *options)])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(function, [address, *options])

    return numba.void(array, numba.int64), generate


@inlined
def find_lowest_bit(word: Word) -> Any:
    """Return the position of the lowest set bit."""
    return count_ones(~word & (word - ONE))


@inlined
def scramble(value: Any) -> Any:
    """Return a 64-bit hash, with every bit of `value` mixed into both of its halves."""
    value = np.uint64(value) * np.uint64(0x9E3779B97F4A7C15)
    value = (value ^ (value >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return np.int64(value ^ (value >> np.uint64(32)))


@inlined
def add_three(a: Word, b: Word, c: Word) -> tuple[Word, Word]:
    """Return the ones digit and the twos digit of a + b + c, in each of 64 columns."""
    return a ^ b ^ c, (a & b) | (c & (a ^ b))


def make_scratch(threads: int, word: type[np.unsignedinteger]) -> Any:
    """Return a scratch array for each thread, laid out as `circuits.py` describes.

    A rule that needs no circuit keeps the sums of its rows there instead.
    """
    scratch = np.zeros((threads, circuits.SCRATCH_LENGTH), word)
    scratch[:, circuits.ONES : circuits.ONES + circuits.SIGNAL_LENGTH] = np.iinfo(word).max
    return scratch


@inlined
def run_circuit(gates: Any, scratch: Any, rows: int) -> None:
    """Run each gate in turn on `rows` rows, which leaves their next state at `circuits.RESULT`.

    The columns of `gates` are the fields of `circuits.Gate`.
    """
    for gate in range(len(gates)):
        output = scratch[np.uint64(gates[gate, 0]) :]
        cell = scratch[np.uint64(gates[gate, 1]) :]
        if_alive = scratch[np.uint64(gates[gate, 2]) :]
        if_dead = scratch[np.uint64(gates[gate, 3]) :]
        for row in range(rows):
            output[row] = if_dead[row] ^ (cell[row] & (if_alive[row] ^ if_dead[row]))


@inlined
def step_row(alive: Word, ones: Any, twos: Any, row: int, masks: Any, is_conway: bool) -> Word:
    """Return the next state of the row `alive`, under a rule that only counts neighbours.

    `ones` and `twos` hold, row by row, the sum of each cell and those to its left and right. This
    row's sums are at index `row + 1`, between those of the rows below and above.
    """
    # Add the three rows, to get the four binary digits of each cell's total.
    bit0, carry = add_three(ones[row], ones[row + 1], ones[row + 2])
    pairs, fours = add_three(twos[row], twos[row + 1], twos[row + 2])
    bit1 = pairs ^ carry
    bit2 = fours ^ (pairs & carry)
    bit3 = fours & pairs & carry
    # A total includes the cell itself, so the survival mask is shifted up by one.
    if is_conway:  # A total of 3 lives, and a total of 4 stays as it is.
        return (bit0 & bit1 & ~bit2) | (alive & ~bit0 & ~bit1 & bit2)
    born, survives = ZERO, ZERO
    for total in range(10):
        matches = (bit0 if total & 1 else ~bit0) & (bit1 if total & 2 else ~bit1)
        matches &= (bit2 if total & 4 else ~bit2) & (bit3 if total & 8 else ~bit3)
        # Negating a bit of a mask fills a whole word with it, which avoids a branch.
        born |= matches & np.uint64(-((masks[0] >> total) & 1))
        survives |= matches & np.uint64(-(((masks[1] << 1) >> total) & 1))
    return (alive & survives) | (~alive & born)
