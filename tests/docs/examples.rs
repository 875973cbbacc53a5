//! The examples in the README and the manual, as `build.rs` gathers them, and the files and values that they name.
//!
//! Those in Python, JavaScript and C run with the tests of their own packages.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, fs};

use hullsmith::rapier_0_36::{collider, rapier3d::prelude::*};
use hullsmith::robot::{Robot, RobotParams};
use hullsmith::{Mesh, Params, convex_hull, decompose};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

#[allow(unused, reason = "an example uses only a part of the scene, and need not use its results")]
mod blocks {
    use hullsmith::destruct::*;
    use hullsmith::rapier_0_36::{Structure, StructureParams};
    use hullsmith::robot::RobotParams;
    use hullsmith::*;

    use super::{Given, Outcome, enter, run};

    include!(concat!(env!("OUT_DIR"), "/blocks.rs"));
}

struct Given {
    mesh: Mesh,
    world: PhysicsWorld,
    body: RigidBodyHandle,
    origin: [f64; 3],
    point: [f64; 3],
    pose: Pose,
}

impl Given {
    fn new() -> Outcome<Self> {
        let (mesh, mut world) = (Mesh::load("data/table.off")?, PhysicsWorld::new());
        let (collider, origin) = collider(&decompose(&mesh, &Params::default())?, 1000.0)?;
        let (body, _) = world.insert(RigidBodyBuilder::dynamic(), collider);
        Ok(Self { mesh, world, body, origin, point: origin, pose: Pose::IDENTITY })
    }
}

/// Goes into a fresh folder with the files that the examples read. The tests take turns, as a process has one folder.
fn enter(example: &str) -> Outcome<MutexGuard<'static, ()>> {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("docs");
    env::set_current_dir(&root)?;
    _ = fs::remove_dir_all(&folder);
    for name in ["data", "examples/arm", "examples/scenes"] {
        copy_folder(&root.join(name), &folder.join(name))?;
    }
    env::set_current_dir(folder)?;
    fs::copy("data/mug.obj", "mug.obj")?;
    fs::copy(root.join("docs/mug.png"), "pine.png")?;
    for name in [
        "assets/a.stl",
        "bracket.stl",
        "cart.obj",
        "crate.glb",
        "gear.stl",
        "level.glb",
        "link.stl",
        "part.stl",
    ] {
        save_cube(name, 0.0)?;
    }
    for mate in ["key.stl", "shaft.stl"] {
        save_cube(mate, 10.1)?;
    }
    if example.contains("robot") {
        let arm = Robot::fit("examples/arm/urdf/arm.urdf", &RobotParams::default().samples(0))?;
        for name in ["arm.urdf", "scene.xml"] {
            arm.save(name)?;
        }
    }
    Ok(turn)
}

fn copy_folder(from: &Path, to: &Path) -> Outcome {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy_folder(&from, &to)? } else { fs::copy(from, to).map(drop)? }
    }
    Ok(())
}

/// A cube with a side of 10, from `x` on.
fn save_cube(name: &str, x: f64) -> Outcome {
    let corner = |index: u32| [1, 2, 4].map(|bit| f64::from((index & bit).min(1)) * 10.0);
    let cube = convex_hull(&(0..8).map(corner).map(|[own, y, z]| [own + x, y, z]).collect::<Vec<_>>())?;
    Path::new(name).parent().map(fs::create_dir_all).transpose()?;
    decompose(&Mesh::new(cube.vertices(), cube.triangles())?, &Params::default())?.save(name)?;
    Ok(())
}

fn run(lines: &[&str]) -> Outcome {
    for line in lines {
        let words = shlex::split(&format!("hullsmith {line}")).ok_or("a quote is not closed")?;
        assert_eq!(hullsmith_cli::run(words.into_iter().map(Into::into)), 0, "hullsmith {line}");
    }
    Ok(())
}
