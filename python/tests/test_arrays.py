"""Polygons and attributes from arrays, progress, extruding and concavity."""

import pickle
import threading
from pathlib import Path

import hullsmith
import numpy as np
import pytest
import trimesh

DATA = Path(__file__).parents[2] / "data"
# An L as a prism. A fan from the first corner of either end would leave the outline.
OUTLINE = [(2, 0), (2, 1), (1, 1), (1, 2), (0, 2), (0, 0)]
VERTICES = np.array([(x, y, z) for z in (0, 1) for x, y in OUTLINE], float)
SIDES = [[at, (at + 1) % 6, (at + 1) % 6 + 6, at + 6] for at in range(6)]
FACES = [[0, 5, 4, 3, 2, 1], [6, 7, 8, 9, 10, 11], *SIDES]
CORNERS, SIZES = np.concatenate(FACES), [len(face) for face in FACES]


def test_concave_polygons_are_filled_within_their_outlines():
    for mesh in (hullsmith.Mesh(VERTICES, FACES), hullsmith.Mesh(VERTICES, CORNERS, sizes=SIZES)):
        solid = trimesh.Trimesh(mesh.vertices, mesh.faces)
        assert solid.is_watertight and (solid.area, solid.volume) == pytest.approx((14, 3))
    parts = hullsmith.decompose((VERTICES, FACES))
    assert (len(parts), parts.volume) == pytest.approx((2, 3))
    assert hullsmith.measure((VERTICES, SIDES), [(VERTICES, FACES)], method="surface").missing == 0


def test_pieces_keep_the_attributes_of_corners_and_the_materials_of_faces():
    owners = np.repeat(np.arange(len(FACES)), SIZES)
    places = VERTICES[CORNERS]
    normals = np.array([[0, 0, -1], [0, 0, 1], [1, 0, 0], [0, 1, 0], [1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]])
    mesh = hullsmith.Mesh(
        VERTICES,
        FACES,
        per_corner=True,
        normals=normals[owners],
        uv=[places[:, :2] + owners[:, None], places[:, 1:]],
        colors=places / 2,
        materials=range(8),
        material_names=list("01234567"),
    )
    seen = set()
    for piece in hullsmith.fracture(pickle.loads(pickle.dumps(mesh)), 6):
        assert np.array_equal(piece.uv, piece.uv_sets[0])
        for face, slot in zip(piece.faces, piece.materials, strict=True):
            seen.add(name := piece.material_names[slot])
            if name != "inside":
                assert piece.uv[face] == pytest.approx(piece.vertices[face, :2] + int(name), abs=1e-5)
                assert piece.uv_sets[1][face] == pytest.approx(piece.vertices[face, 1:], abs=1e-5)
                assert piece.colors[face] == pytest.approx(np.c_[piece.vertices[face] / 2, [1] * 3], abs=1e-5)
                assert (piece.normals[face] == normals[int(name)]).all()
    assert seen == {*"01234567", "inside"}


def test_pieces_keep_the_attributes_of_vertices():
    for piece in hullsmith.slice(hullsmith.Mesh(VERTICES, FACES, uv=VERTICES[:, :2]), [(0, 0, 1, 0.5)], caps=False):
        assert piece.uv == pytest.approx(piece.vertices[:, :2]) and piece.colors is None


@pytest.mark.parametrize(
    ("given", "kind", "cause"),
    [
        ({"faces": [[0, 1, 2], [0, 1]]}, ValueError, "face 1 has 2 corners"),
        ({"faces": [[0, 1, 2], [0, 1, 2, 12]]}, ValueError, "face 1 uses vertex 12"),
        ({"faces": [[0, 1, 2], [-1, 1, 2, 3]]}, ValueError, "face 1 has -1"),
        ({"faces": CORNERS}, ValueError, "faces must have the shape"),
        ({"faces": CORNERS, "sizes": [3, 3]}, ValueError, "add up to 6, but the faces have 36"),
        ({"faces": CORNERS, "sizes": [39, -3]}, ValueError, "sizes: face 1 has -3"),
        ({"vertices": VERTICES * np.nan}, ValueError, "vertex 0"),
        ({"normals": VERTICES, "per_corner": True}, ValueError, "normals needs 36 rows, one for each corner"),
        ({"uv": VERTICES}, ValueError, r"uv must have the shape \(n, 2\)"),
        ({"colors": np.full((12, 3), 1e300)}, ValueError, "colors: the row of vertex 0"),
        ({"materials": [0] * 8}, TypeError, "together"),
        ({"materials": [0], "material_names": ["oak"]}, ValueError, "needs 8 entries"),
        ({"materials": range(8), "material_names": ["oak"]}, ValueError, "face 1 has 1, but there are only 1"),
    ],
)
def test_a_mistake_is_named(given, kind, cause):
    with pytest.raises(kind, match=cause):
        hullsmith.Mesh(**{"vertices": VERTICES, "faces": FACES} | given)


def test_progress_rises_on_the_calling_thread_and_can_cancel():
    calls = []
    mug = DATA / "mug.obj"
    hullsmith.decompose(mug, tolerance="0.7%", progress=lambda share: calls.append((share, threading.get_ident())))
    shares, threads = zip(*calls, strict=True)
    assert list(shares) == sorted(shares) and (shares[0], shares[-1]) == (0, 1) and len(set(shares)) > 2
    assert set(threads) == {threading.get_ident()}

    def stop_once_begun(share):
        if share > 0:
            raise InterruptedError(share)

    with pytest.raises(InterruptedError) as stopped:
        hullsmith.fracture(mug, 2000, progress=stop_once_begun)
    assert stopped.value.args[0] < 1
    with pytest.raises(TypeError, match="progress: must be a function"):
        hullsmith.decompose(mug, progress=1)


def test_extruding_moves_only_the_faces_that_hulls_share():
    places = [(0, 0, 0), (1, 0, 0), (2, 1, 0)]
    boxes = [trimesh.creation.box(bounds=[place, np.add(place, 1)]) for place in places]
    left, right, on_an_edge = (trimesh.Trimesh(*hull) for hull in hullsmith.extrude(boxes, 0.1))
    assert left.bounds == pytest.approx(np.array([[0, 0, 0], [1.1, 1, 1]])) and left.volume == pytest.approx(1.1)
    assert right.bounds == pytest.approx(np.array([[0.9, 0, 0], [2, 1, 1]]))
    assert on_an_edge.volume == pytest.approx(1) and hullsmith.extrude([], 0.1) == []
    with pytest.raises(ValueError, match="depth"):
        hullsmith.extrude(boxes, -1)


def test_the_concavity_does_not_depend_on_the_scale():
    for scale in (1, 1000):
        mesh = (VERTICES * scale, FACES)
        assert hullsmith.measure(mesh, [mesh]).concavity == pytest.approx(0.5, abs=0.002)
