"""What each argument of CoACD and V-HACD does to the hulls."""

from pathlib import Path

import coacd
import hullsmith
import numpy as np
import pytest
import trimesh
import vhacdx

DATA = Path(__file__).parents[2] / "data"
MUG, TABLE = (trimesh.load_mesh(DATA / name) for name in ("mug.obj", "table.off"))
SIDE = MUG.extents.max()
HOLLOW = trimesh.creation.box((2, 2, 2)) + trimesh.creation.box((1, 1, 1)).invert()


def run(mesh, **arguments):
    return [trimesh.Trimesh(*hull) for hull in coacd.run_coacd(coacd.Mesh(mesh.vertices, mesh.faces), **arguments)]


def volume(hulls):
    return sum(hull.volume for hull in hulls)


def error(hulls):
    return hullsmith.measure(MUG, hulls).error


def test_the_results_have_the_real_packages_types():
    hulls = coacd.run_coacd(mesh=coacd.Mesh(TABLE.vertices, TABLE.faces))
    assert type(hulls) is list and len(hulls) == 5
    for hull in hulls:
        assert type(hull) is list and [(own.dtype, own.shape) for own in hull] == [("f8", (8, 3)), ("i4", (12, 3))]
    hulls = vhacdx.compute_vhacd(TABLE.vertices, np.insert(TABLE.faces, 0, 3, axis=1).astype(np.uint32).ravel())
    assert type(hulls) is list and len(hulls) == 5
    for hull in hulls:
        assert type(hull) is tuple and [(own.dtype, own.shape) for own in hull] == [("f8", (8, 3)), ("u4", (12, 3))]


@pytest.mark.parametrize(
    ("arguments", "tolerance"),
    [({}, 0.025 * SIDE), ({"threshold": 0.1}, 0.05 * SIDE), ({"threshold": 0.005, "real_metric": True}, 0.004)],
)
def test_the_threshold_bounds_the_error(arguments, tolerance):
    assert 0.8 * tolerance < error(run(MUG, **arguments)) < 1.04 * tolerance


def test_the_hulls_weigh_about_what_the_solid_does():
    gear = trimesh.load_mesh(DATA / "gear.obj")
    for hulls in (run(gear), gear.convex_decomposition()):
        assert gear.volume <= volume(hulls) < 1.15 * gear.volume


def test_coacds_limits_hold():
    assert len(run(MUG, max_convex_hull=6)) <= 6 < len(run(MUG, max_convex_hull=6, merge=False)) == len(run(MUG))
    most = [max(len(hull.vertices) for hull in run(MUG, max_ch_vertex=16, decimate=on)) for on in (True, False)]
    assert most[0] <= 16 < most[1]


def test_extruding_joins_the_legs_to_the_top_and_moves_nothing_else():
    plain, joined = run(TABLE), run(TABLE, extrude=True, extrude_margin=0.02)
    depth = 0.01 * TABLE.extents.max()
    for before, after in zip(plain, joined, strict=True):
        assert np.sort(after.extents - before.extents) == pytest.approx([0, 0, depth], abs=1e-6)
    assert trimesh.util.concatenate(joined).bounds == pytest.approx(TABLE.bounds)
    limited = run(MUG, extrude=True, decimate=True, max_ch_vertex=20)
    assert all(len(hull.vertices) <= 20 and hull.is_convex for hull in limited)
    assert volume(limited) > 1.02 * volume(run(MUG, decimate=True, max_ch_vertex=20))


def test_boxes_are_boxes():
    plain, grown = (run(MUG, apx_mode="box", threshold=0.2, extrude=on) for on in (False, True))
    assert all(len(hull.vertices) == 8 and len(hull.facets) == 6 for hull in plain + grown)
    assert volume(grown) > volume(plain)


def test_cavities_are_kept_where_the_real_packages_keep_them():
    assert [volume(run(HOLLOW, preprocess_mode=mode)) for mode in ("auto", "off", "on")] == pytest.approx([7, 7, 8])
    flood, raycast, surface = (volume(HOLLOW.convex_decomposition(fillMode=m)) for m in ("flood", "raycast", "surface"))
    assert (flood, raycast) == pytest.approx((8, 7)) and surface < 1


def test_what_only_tunes_the_search_is_accepted():
    tuning = {"preprocess_resolution": 30, "resolution": 1000, "pca": True, "seed": 4, "merge": False}
    assert volume(run(MUG, mcts_nodes=10, mcts_iterations=60, mcts_max_depth=2, **tuning)) == volume(run(MUG))
    tuned = MUG.convex_decomposition(shrinkWrap=False, minEdgeLength=4, findBestPlane=True, asyncACD=False)
    assert volume(tuned) == volume(MUG.convex_decomposition())


def test_vhacds_limits_hold():
    plain = MUG.convex_decomposition()
    unlimited = MUG.convex_decomposition(maxConvexHulls=1000)
    # V-HACD has 105 voxels along the longest side.
    assert 8 < len(plain) <= 64 < len(unlimited) and error(unlimited) < 1.04 * np.sqrt(3) * SIDE / 105
    assert len(MUG.convex_decomposition(maxConvexHulls=8)) <= 8
    assert len(MUG.convex_decomposition(maxRecursionDepth=1)) <= 4
    assert max(len(hull.vertices) for hull in MUG.convex_decomposition(maxNumVerticesPerCH=12)) <= 12
    for coarser in ({"resolution": 10_000}, {"minimumVolumePercentErrorAllowed": 30}):
        assert len(MUG.convex_decomposition(**coarser)) < len(plain)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: run(TABLE, apx_mode="ball"), "apx_mode: 'ball'"),
        (lambda: run(TABLE, threshold=0), "threshold"),
        (lambda: coacd.run_coacd(coacd.Mesh()), "no triangles"),
        (lambda: coacd.run_coacd(coacd.Mesh(TABLE.vertices[:3], TABLE.faces)), "uses vertex"),
        (lambda: coacd.set_log_level("loud"), "level: 'loud'"),
        (lambda: TABLE.convex_decomposition(fillMode="pour"), "fillMode: 'pour'"),
        (lambda: TABLE.convex_decomposition(resolution=-1), "resolution"),
        (lambda: vhacdx.compute_vhacd(TABLE.vertices, TABLE.faces.ravel()), "the first is 3"),
    ],
)
def test_a_mistake_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
