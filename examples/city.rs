//! Bombs a block of buildings in rapier, and writes frames: `cargo run --release --example city [FOLDER]`.

use std::path::PathBuf;

use hullsmith::destruct::{Anchor, Asset, BoxParams, Damage, Destructible, Impact, LevelParams};
use hullsmith::rapier_0_36::{Structure, StructureParams, explode, rapier3d::prelude::*};
use hullsmith::{Mesh, Preview, Region};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const GROUND: Anchor = Anchor::Below { up: [0.0, 1.0, 0.0], height: 0.2 };

/// The step, the place and the radius of each bomb.
const BOMBS: [(usize, [f32; 3], f32); 5] = [
    (10, [0.5, 3.0, 18.0], 6.0),
    (40, [33.0, 7.0, 17.5], 7.0),
    (70, [17.0, 11.0, 3.5], 7.0),
    (100, [5.0, 5.0, 31.0], 5.0),
    (130, [31.0, 5.0, 33.0], 3.5),
];

/// A box of `size`, with support chunks that can each break into eight.
fn building(size: [f64; 3], slices: &[[usize; 3]]) -> Result<Asset> {
    let slices = [&[[1; 3]], slices, &[[2; 3]]].concat();
    let params = BoxParams::default().support(slices.len() - 2).slices(slices);
    Ok(Asset::from_box([0.0; 3], size, &params)?.anchored(&GROUND)?)
}

fn city(world: &mut PhysicsWorld) -> Result<Vec<Structure>> {
    let tower = building([4.0, 24.0, 4.0], &[[1, 4, 1], [2, 3, 2]])?;
    let offices = building([8.0, 16.0, 6.0], &[[1, 2, 1], [2, 2, 1], [2, 2, 3]])?;
    let flats = building([12.0, 10.0, 4.0], &[[3, 1, 1], [2, 5, 2]])?;
    let house = building([6.0, 4.0, 6.0], &[[3, 2, 3]])?;
    let wall = building([12.0, 8.0, 1.0], &[[2, 2, 1], [3, 2, 1]])?;
    let statue = Mesh::load(concat!(env!("CARGO_MANIFEST_DIR"), "/data/creature.obj"))?.scaled(8.0)?;
    let feet = statue.info().bounds[0][1];
    let statue = Asset::from_mesh(&statue, &LevelParams::default().levels(vec![8, 6]))?;
    let statue = statue.anchored(&Anchor::Below { up: [0.0, 1.0, 0.0], height: feet + 0.2 })?;
    let plan = [
        (&tower, [0.0, 0.0, 16.0]),
        (&tower, [0.0, 0.0, 0.0]),
        (&offices, [12.0, 0.0, 0.0]),
        (&flats, [27.0, 0.0, 0.0]),
        (&flats, [27.0, 0.0, 16.0]),
        (&house, [13.0, 0.0, 16.0]),
        (&wall, [0.0, 0.0, 32.0]),
        (&statue, [29.0, -feet as f32, 33.0]),
    ];
    let place = |(asset, at): (&Asset, [f32; 3])| {
        Structure::new(
            world,
            Destructible::new(asset),
            Pose::from_translation(at.into()),
            &StructureParams::default(),
        )
    };
    Ok(plan.into_iter().map(place).collect::<hullsmith::Result<_>>()?)
}

/// Each shown chunk, where its body now is.
fn meshes(world: &PhysicsWorld, city: &[Structure]) -> Result<Vec<Mesh>> {
    let mut meshes = Vec::new();
    for structure in city {
        for (id, actor) in structure.destructible().actors() {
            let pose = world.bodies[structure.body(id).ok_or("an actor has no body")?].position();
            for chunk in actor.chunks() {
                let mesh = &structure.destructible().asset().chunks()[chunk.0].mesh;
                let moved = mesh
                    .positions()
                    .iter()
                    .map(|point| (pose * Vector::from(point.map(|x| x as f32))).to_array());
                meshes.push(Mesh::new(&moved.collect::<Vec<_>>(), mesh.triangles())?);
            }
        }
    }
    Ok(meshes)
}

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or("target/city".into()));
    std::fs::create_dir_all(&folder)?;
    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::cuboid(500.0, 1.0, 500.0).translation(Vector::NEG_Y), None);
    let (mut city, impact) = (city(&mut world)?, Impact::new(2e5, 5e5, 1.5)?);

    for step in 0..=420 {
        for (_, center, radius) in BOMBS.into_iter().filter(|bomb| bomb.0 == step) {
            let damage = Damage::radial(center.map(f64::from), (0.7 * radius).into(), radius.into(), 2.0)?;
            city.iter_mut().for_each(|structure| _ = structure.damage(&mut world, &damage));
            explode(&mut world, center.into(), 2.0 * radius, 22.0)?;
        }
        world.step();
        city.iter_mut().for_each(|structure| _ = structure.absorb_contacts(&mut world, &impact));
        if step % 30 == 0 {
            let view = Region::Box { min: [-4.0, 0.0, 0.0], max: [42.0, 24.0, 38.0] };
            Preview::of_meshes(&meshes(&world, &city)?)
                .framing(view)
                .save(folder.join(format!("{step:03}.png")))?;
        }
    }
    println!("{} bodies are left; the frames are in {}", world.bodies.len(), folder.display());
    Ok(())
}
