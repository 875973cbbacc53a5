//! What a level costs beside its distinct meshes, and how that grows with its instances: `cargo bench --bench levels`.

mod common;
#[path = "../data/generator/glb.rs"]
mod glb;
#[path = "../data/generator/level.rs"]
mod level;

use common::shapes::{self, cuboid};
use common::{job, race};
use hullsmith::scene::{Level, LevelParams, Node, Scene};
use hullsmith::{Length, Params, decompose};
use nalgebra::{Matrix4, Rotation3, Vector3};

/// Two thirds of the nodes are floor tiles, and the others stand on them at any angle.
fn town(instances: usize) -> Scene {
    let (mut scene, mut rng) = (Scene::default(), fastrand::Rng::with_seed(0));
    let props = [
        level::gate(),
        level::stairs(),
        level::urn(),
        level::arch(),
        cuboid([0.0; 3], [0.5; 3]),
        shapes::cart(),
        shapes::creature(24),
    ];
    let (tile, props) =
        (scene.add_mesh(level::tile().mesh()), props.map(|shape| scene.add_mesh(shape.mesh())));
    let side = (instances * 2 / 3).isqrt();
    for at in 0..instances {
        let node = if at < side * side {
            Node::new("tile").mesh(tile).at([(at % side) as f64, 0.0, (at / side) as f64])
        } else {
            let turn: Matrix4<f64> = Rotation3::new(Vector3::y() * 6.0 * rng.f64()).to_homogeneous();
            let place = [rng.f64(), 0.0, rng.f64()].map(|share| share * side as f64);
            Node::new("prop").mesh(props[at % props.len()]).transform(turn.into()).at(place)
        };
        scene.add_node(node).unwrap();
    }
    scene
}

/// The time of a level over that of `decompose` on each of its meshes, at the tolerance that it has there.
fn beside_its_meshes(scene: &Scene, scale: f64) -> f64 {
    let (params, own) =
        (LevelParams::default(), Params::default().tolerance(Length::RelativeOrAbsolute(0.02, 0.05 / scale)));
    let [whole, each] = race([
        &mut job(|| Level::fit(scene, &params).unwrap()),
        &mut job(|| Vec::from_iter(scene.meshes().iter().map(|mesh| decompose(mesh, &own).unwrap()))),
    ]);
    whole / each
}

/// The arguments may name another level, and the scale at which it shows its meshes.
fn main() {
    let ([small, large], params) = ([1000, 10_000].map(town), LevelParams::default());
    println!(
        "A level of 1,000 nodes takes {:.2} times the decomposing of its meshes.",
        beside_its_meshes(&small, 1.0)
    );
    let [few, many] =
        race([&mut job(|| Level::fit(&small, &params)), &mut job(|| Level::fit(&large, &params))]);
    println!("10,000 instances take {:.2} times as long as 1,000.", many / few);
    let mut named = std::env::args().skip(1).filter(|argument| argument != "--bench");
    if let Some(path) = named.next() {
        let scale = named.next().map_or(1.0, |scale| scale.parse().unwrap());
        println!(
            "{path} takes {:.2} times the decomposing of its meshes.",
            beside_its_meshes(&Scene::load(&path).unwrap(), scale)
        );
    }
}
