"""Visual meshes keep their look, as MuJoCo and USD read them."""

from pathlib import Path

import mujoco
import pytest
from pxr import Usd, UsdGeom, UsdPhysics, UsdShade


def test_mujoco_finds_the_image_where_the_tiling_puts_it(hullsmith, textured, tmp_path):
    hullsmith("decompose", textured, "-o", "out/m.xml", "--visual")
    model = mujoco.MjModel.from_xml_path(str(tmp_path / "out/m.xml"))
    glass, oak = (model.geom(f"textured_textured_visual_{index}") for index in range(2))
    assert model.mat_rgba[glass.matid[0]] == pytest.approx([0, 0.5, 1, 0.25])
    assert model.mat_texid[oak.matid[0], mujoco.mjtTextureRole.mjTEXROLE_RGB] == 0
    found = model.mesh_texcoord[model.mesh_texcoordadr[oak.dataid[0]]]
    assert found == pytest.approx([0.5, 0.625])

    # MuJoCo's own reader of OBJ agrees on which way v runs.
    hullsmith("decompose", textured, "-o", "out/m.urdf", "--visual")
    mesh = f'<mesh inertia="shell" file="{tmp_path}/out/m_meshes/textured_visual_1.obj"/>'
    assert mujoco.MjModel.from_xml_string(f"<mujoco><asset>{mesh}</asset></mujoco>").mesh_texcoord[0] == pytest.approx(
        found
    )


def test_usd_binds_a_material_with_the_image(hullsmith, textured, tmp_path):
    hullsmith("fracture", textured, "-o", "p.glb", "--pieces", 2, "--colliders", "m.usda", "--visual", "--static-body")
    stage = Usd.Stage.Open(str(tmp_path / "m.usda"))
    assert not any(prim.HasAPI(UsdPhysics.RigidBodyAPI) for prim in stage.Traverse())
    images = []
    for prim in (prim for prim in stage.Traverse() if prim.HasAPI(UsdShade.MaterialBindingAPI)):
        surface = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()[0].ComputeSurfaceSource()[0]
        for source in surface.GetInput("diffuseColor").GetConnectedSources()[0]:
            images.append(Path(source.source.GetInput("file").Get().resolvedPath).read_bytes())
            assert tuple(UsdGeom.PrimvarsAPI(prim).GetPrimvar("st").Get()[0]) == pytest.approx((0.5, 0.375))
    assert set(images) == {(tmp_path / "bark.png").read_bytes()}
