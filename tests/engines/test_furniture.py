"""Cabinets whose drawers and doors have a millimetre of play, in MuJoCo."""

import itertools

import mujoco
import numpy as np
import pytest

PLAY = 0.001
QUADS = [(1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4)]


def boards(boxes):
    """An OBJ of boxes, each given by its ranges along x, y and z."""
    faces = "".join("f " + " ".join(str(corner - 9) for corner in quad) + "\n" for quad in QUADS)
    corners = (itertools.product(*map(sorted, box)) for box in boxes)
    return "".join("".join(f"v {x} {y} {z}\n" for x, y, z in own) + faces for own in corners)


def drawer(rng, half, depth, low, high):
    """The boards of a drawer with a groove in each side, and the rails in the carcass that those run on."""
    wall, rail, middle = rng.uniform(0.008, 0.014), rng.uniform(0.003, 0.006), rng.uniform(0.3, 0.7)
    level, outer, run = low + middle * (high - low), half - PLAY, (0, depth - PLAY)
    low, high, groove = low + PLAY, high - PLAY, rail + PLAY
    own = [((-outer + rail, outer - rail), run, (low, low + wall)), ((-0.03, 0.03), (-0.03, 0), (level, level + 0.01))]
    own += [((-outer + rail, outer - rail), ends, (low, high)) for ends in [(0, wall), (run[1] - wall, run[1])]]
    rails = []
    for side in (-1, 1):
        own.append(((side * (outer - rail - wall), side * (outer - rail)), run, (low, high)))
        for heights in [(low, level - groove), (level + groove, high)]:
            own.append(((side * (outer - rail), side * outer), run, heights))
        rails.append(((side * (half - rail), side * half), (0, depth), (level - rail, level + rail)))
    return own, rails, f'type="slide" axis="0 -1 0" range="0 {0.8 * depth}"'


def door(rng, half, depth, low, high):
    """The boards of an inset door with a knob, and the stop behind it."""
    thick, side, heights = rng.uniform(0.012, 0.02), rng.choice([-1, 1]), (low + PLAY, high - PLAY)
    hinge = side * (half - PLAY)
    free = hinge - side * np.sqrt((2 * (half - PLAY)) ** 2 - thick**2)
    knob = ((0.8 * free, 0.7 * free), (-0.025, 0), (low + 0.04, low + 0.06))
    stop = ((-side * half, -side * (half - 0.006)), (thick + PLAY, thick + 0.008), (low, high))
    joint = f'pos="{hinge} 0 0" axis="0 0 {side}" range="0 90"'
    return [((hinge, free), (0, thick), heights), knob], [stop], joint


def cabinet(seed, folder):
    rng = np.random.default_rng(seed)
    half, depth, wall = rng.uniform(0.15, 0.4), rng.uniform(0.3, 0.6), rng.uniform(0.012, 0.025)
    shelves = np.cumsum([0, *rng.uniform(0.12, 0.35, rng.integers(2, 5))])
    top = shelves[-1] + wall
    carcass = [((-half, half), (0, depth), (level, level + wall)) for level in shelves]
    carcass += [((side * half, side * (half + wall)), (0, depth), (0, top)) for side in (-1, 1)]
    carcass.append(((-half - wall, half + wall), (depth, depth + wall), (0, top)))
    meshes, bodies = {"carcass": carcass}, ""
    for index, (low, high) in enumerate(itertools.pairwise(shelves)):
        own, fittings, joint = [drawer, door][(seed + index) % 2](rng, half, depth, low + wall, high)
        meshes[f"part{index}"] = own
        carcass += fittings
        bodies += f'<body name="part{index}"><joint {joint}/><geom type="mesh" mesh="part{index}"/></body>'
    for name, boxes in meshes.items():
        (folder / f"{name}.obj").write_text(boards(boxes))
    assets = "".join(f'<mesh file="{name}.obj"/>' for name in meshes)
    (path := folder / "cabinet.xml").write_text(f"""<mujoco>
      <option><flag filterparent="disable"/></option><asset>{assets}</asset>
      <worldbody><body name="carcass"><geom type="mesh" mesh="carcass"/>{bodies}</body></worldbody>
    </mujoco>""")
    return path


def jams(path):
    """The joints that meet a contact on the way through their ranges."""
    model, found = mujoco.MjModel.from_xml_path(str(path)), set()
    assert model.nexclude == 0
    for joint, share in itertools.product(range(model.njnt), np.linspace(0, 1, 101)):
        data = mujoco.MjData(model)
        data.qpos[joint] = share * model.jnt_range[joint, 1]
        mujoco.mj_kinematics(model, data)
        mujoco.mj_collision(model, data)
        found |= {joint} if data.ncon else set()
    return found


@pytest.mark.parametrize("seed", range(8))
def test_drawers_and_doors_move_through_their_ranges_with_no_contact(hullsmith, tmp_path, seed):
    source = cabinet(seed, tmp_path)
    report = hullsmith("robot", source, "-o", "out/cabinet.xml", "--samples", 0)
    assert jams(source) and not jams(tmp_path / "out/cabinet.xml")
    assert any(link["refined"] for link in report["links"])
