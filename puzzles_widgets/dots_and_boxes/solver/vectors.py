"""Vectors as whole numbers, with 32 bits for each element, so that one `+` adds them all.

That makes a network far faster than lists would, and needs no numpy.

>>> def pack(first, second):
...     return int(first * Vectors.ONE) + (int(second * Vectors.ONE) << 32)
>>> one, other = pack(1.5, -2), pack(0.25, 1)
>>> pair = Vectors(2)
>>> pair.floats(one + other), pair.floats(pair.relu(one + other))
([1.75, -1.0], [1.75, 0.0])
"""

import struct
from itertools import compress
from operator import mul
from typing import BinaryIO

Vector = int

_BITS = 32
_SIGN = _BITS - 1
_WEIGHT_BITS = 12
"""A matrix has so many binary places. Times an active element, that makes an ordinary one."""
_BYTE_ZERO = 128


class Vectors:
    """The operations on vectors of one length, whose elements lie within a thousand of zero."""

    WEIGHT_ONE = 1 << _WEIGHT_BITS
    ACTIVE_ONE = 1 << 9
    ONE = WEIGHT_ONE * ACTIVE_ONE

    def __init__(self, length: int) -> None:
        self._length = length
        self._elements = struct.Struct(f"<{length}I")
        self._ones = int.from_bytes(self._elements.pack(*[1] * length), "little")
        # With this added, no element borrows from the next, and its top bit says it is positive.
        self._offset = self._ones << _SIGN
        self._all_bits = (1 << _BITS * length) - 1

    def read(self, file: BinaryIO, count: int) -> list[Vector]:
        """Rows of weights. Each is stored as its step, and a byte of steps for each element."""
        rows = []
        for _ in range(count):
            step = int.from_bytes(file.read(4), "little")
            elements = bytearray(self._elements.size)
            elements[::4] = file.read(self._length)
            rows.append(step * (int.from_bytes(elements, "little") - _BYTE_ZERO * self._ones))
        return rows

    def floats(self, vector: Vector) -> list[float]:
        return [(each - (1 << _SIGN)) / self.ONE for each in self._unpack(vector + self._offset)]

    def relu(self, vector: Vector) -> Vector:
        """The vector with 0 for each negative element. It keeps the places of an active one."""
        vector += self._offset
        positive = vector & self._offset
        return vector & (positive - (positive >> _SIGN - _WEIGHT_BITS))

    def active(self, vector: Vector) -> tuple[int, ...]:
        """The elements of `relu`, ready for `times`."""
        return self._unpack(self.relu(vector) >> _WEIGHT_BITS)

    def split(self, vector: Vector, part: "Vectors") -> list[Vector]:
        """The shorter vectors that it is made of."""
        vector += self._offset
        starts = range(0, _BITS * self._length, _BITS * part._length)
        return [(vector >> start & part._all_bits) - part._offset for start in starts]

    def _unpack(self, vector: Vector) -> tuple[int, ...]:
        return self._elements.unpack(vector.to_bytes(self._elements.size, "little"))


def times(active: tuple[int, ...], matrix: list[Vector]) -> Vector:
    """The product with a matrix. Most elements are zero, and their rows are skipped."""
    return sum(map(mul, filter(None, active), compress(matrix, active)))
