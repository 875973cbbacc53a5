"""Checks on arrays of any dtype and layout, which come out as the native module takes them."""

from __future__ import annotations

from collections.abc import Sized
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray


def _numbers(values: Any, name: str) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except (ValueError, RuntimeError) as error:
        raise ValueError(f"{name}: {error}") from None
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must be real numbers, not {array.dtype}")
    return array


def table(values: Any, name: str, *widths: int) -> NDArray[Any]:
    array = _numbers(values, name)
    if array.ndim != 2 or array.shape[1] not in widths:
        shapes = " or ".join(f"(n, {width})" for width in widths)
        raise ValueError(f"{name} must have the shape {shapes}, not {array.shape}")
    return array


def points(values: Any, name: str) -> NDArray[np.float64]:
    return np.require(table(values, name, 3), np.float64, ["C", "A"])


def _narrowed(values: Any, name: str) -> tuple[NDArray[np.uint32], tuple[int, object] | None]:
    """A flat list as `uint32`, with the place and the value of the first entry that this changes."""
    array = _numbers(values, name)
    if array.ndim != 1:
        raise ValueError(f"{name} must be a flat list, not of the shape {array.shape}")
    with np.errstate(invalid="ignore"):
        narrowed = np.array(array, np.uint32)
    wrong = np.flatnonzero(narrowed != array)
    return narrowed, (int(wrong[0]), array[wrong[0]]) if len(wrong) else None


def whole_numbers(values: Any, name: str) -> NDArray[np.uint32]:
    """A flat list with an entry for each face."""
    narrowed, wrong = _narrowed(values, name)
    if wrong:
        raise ValueError(f"{name}: face {wrong[0]} has {wrong[1]}, which is not a whole number from 0 up")
    return narrowed


def _is_ragged(faces: Any) -> bool:
    is_list = isinstance(faces, list | tuple) or (isinstance(faces, np.ndarray) and faces.dtype == object)
    return is_list and all(isinstance(face, Sized) for face in faces) and len(set(map(len, faces))) > 1


def polygons(faces: Any, sizes: Any = None) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """The corners of all faces in turn, and how many each face has."""
    if sizes is None and _is_ragged(faces):
        faces, sizes = list(chain.from_iterable(faces)), list(map(len, faces))
    elif sizes is None:
        rows = _numbers(faces, "faces")
        if rows.ndim != 2 or rows.shape[1] < 3:
            raise ValueError(f"faces must have the shape (n, 3), or more columns for polygons, not {rows.shape}")
        faces, sizes = rows.ravel(), np.full(len(rows), rows.shape[1], np.uint32)
    (corners, wrong), counts = _narrowed(faces, "faces"), whole_numbers(sizes, "sizes")
    if wrong:
        face = np.searchsorted(np.cumsum(counts), wrong[0], side="right")
        raise ValueError(f"face {face} has {wrong[1]}, which is not the index of a vertex")
    return corners, counts
