"""Work on 64 bytes of an array at once, with whatever vector instructions the machine has."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_BYTES = ir.VectorType(ir.IntType(8), 64)
_FLAGS = ir.VectorType(ir.IntType(1), 64)
_ZEROS = _BYTES(None)


def _lanes(context: Any, builder: Any, array_type: Any, array: Any, offset: Any) -> Any:
    view = context.make_array(array_type)(context, builder, array)
    if context.enable_boundscheck:
        for byte in (offset, builder.add(offset, offset.type(63))):
            cgutils.do_boundscheck(context, builder, byte, view.nitems)
    return builder.bitcast(builder.gep(view.data, [offset]), _BYTES.as_pointer())


def _in_every_lane(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_ZEROS, builder.trunc(value, _BYTES.element), cgutils.int32_t(0))
    return builder.shuffle_vector(first, _ZEROS, ir.VectorType(cgutils.int32_t, 64)(None))


def _add_where(typing_context: Any, data: Any, offset: Any, word: Any, value: Any) -> Any:
    """Add a value to each byte whose bit is set in the word. A sum stops at 255."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = _lanes(context, builder, data, *arguments[:2])
        flags = builder.bitcast(arguments[2], _FLAGS)
        added = builder.select(flags, _in_every_lane(builder, arguments[3]), _ZEROS)
        kind = ir.FunctionType(_BYTES, [_BYTES, _BYTES])
        add = cgutils.get_or_insert_function(builder.module, kind, "llvm.uadd.sat.v64i8")
        builder.store(builder.call(add, [builder.load(lanes, align=1), added]), lanes, align=1)
        return context.get_dummy_value()

    return types.none(data, types.int64, types.int64, types.int64), generate


def _take_at_least(typing_context: Any, data: Any, offset: Any, least: Any) -> Any:
    """A word with a bit for each byte that is at least so much. The bytes become 0."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = _lanes(context, builder, data, *arguments[:2])
        bound = _in_every_lane(builder, arguments[2])
        flags = builder.icmp_unsigned(">=", builder.load(lanes, align=1), bound)
        builder.store(_ZEROS, lanes, align=1)
        return builder.bitcast(flags, ir.IntType(64))

    return types.int64(data, types.int64, types.int64), generate


add_where = intrinsic(_add_where)
take_at_least = intrinsic(_take_at_least)
