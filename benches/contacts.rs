//! What a `Union` adds to rapier's step, beside a plain compound: `cargo bench --bench contacts`.

mod common;

use common::heap::drop_heap;
use common::{job, race, scenes, shapes};
use hullsmith::rapier_0_36::{collider, piece_collider, rapier3d::prelude::*};
use hullsmith::{FractureParams, Params, decompose, fracture};

fn plain(collider: &ColliderBuilder) -> ColliderBuilder {
    let TypedShape::Compound(compound) = collider.shape.as_typed_shape() else { panic!("it is no compound") };
    let mut plain = collider.clone();
    plain.shape = SharedShape::new(compound.clone());
    plain
}

/// Takes 150 steps in which no body may sleep, so that both shapes do the same work.
fn run(fixed: &ColliderBuilder, gravity: Vector, bodies: &[(RigidBodyBuilder, ColliderBuilder)]) {
    let mut world = PhysicsWorld { gravity, ..PhysicsWorld::new() };
    world.insert_collider(fixed.clone(), None);
    for (body, collider) in bodies {
        world.insert(body.clone().can_sleep(false), collider.clone());
    }
    (0..150).for_each(|_| world.step());
}

fn report(scene: &str, [union, compound]: [f64; 2]) {
    println!("{scene}: {:.2} of the plain compounds' time", union / compound);
}

fn main() {
    for (name, shape) in shapes::models() {
        let mesh = shape.mesh();
        let [low, high] = mesh.info().bounds.map(shapes::Point::from);
        let size = (high - low).norm() as f32;
        let (whole, _) = collider(&decompose(&mesh, &Params::default()).unwrap(), 1000.0).unwrap();
        let other = plain(&whole);
        let times = race([&mut job(|| drop_heap(&whole, size)), &mut job(|| drop_heap(&other, size))]);
        report(&format!("A heap of {name}"), times);

        let body = |piece| {
            let (collider, origin) = piece_collider(piece, 1000.0).unwrap();
            (RigidBodyBuilder::dynamic().translation(origin.map(|x| x as f32).into()), collider)
        };
        let pieces = fracture(&mesh, &FractureParams::default().pieces(100)).unwrap();
        let pieces: Vec<_> = pieces.iter().map(body).collect();
        let others: Vec<_> = pieces.iter().map(|(body, own)| (body.clone(), plain(own))).collect();
        let ground = ColliderBuilder::cuboid(99.0, size, 99.0).translation(Vector::NEG_Y * 2.0 * size);
        let fall = |bodies| run(&ground, Vector::NEG_Y * 9.81, bodies);
        report(&format!("Pieces of {name}"), race([&mut job(|| fall(&pieces)), &mut job(|| fall(&others))]));
    }

    let narrow = |point: shapes::Point| Vector::from(<[f32; 3]>::from(point.cast()));
    let floor = scenes::floor(3, 100);
    let (slab, origin) = collider(&decompose(&floor.shape.mesh(), &floor.params).unwrap(), 1.0).unwrap();
    let (slab, up) = (slab.translation(narrow(origin.into())), narrow(floor.turn * shapes::Point::y()));
    let body = |(at, [from, to]): (usize, &[shapes::Point; 2])| {
        let body = RigidBodyBuilder::dynamic().translation(narrow(*from) + up * 0.5);
        let shape = if at % 2 == 0 { SharedShape::ball(0.25) } else { SharedShape::cuboid(0.25, 0.25, 0.25) };
        (body.linvel(narrow(to - from) / 2.5), ColliderBuilder::new(shape).friction(0.0))
    };
    let (bodies, other): (Vec<_>, _) = (floor.lanes.iter().enumerate().map(body).collect(), plain(&slab));
    let slide = |slab| run(slab, up * -9.81, &bodies);
    report("Balls and boxes on a floor", race([&mut job(|| slide(&slab)), &mut job(|| slide(&other))]));
}
