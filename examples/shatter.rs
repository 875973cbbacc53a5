//! Drops the knot in a rapier world, and breaks it where it lands.

use hullsmith::rapier_0_36::{collider, rapier3d::prelude::*, replace_body};
use hullsmith::{FractureParams, Mesh, Params, Pattern, SliceParams, decompose, fracture};

struct Scene {
    world: PhysicsWorld,
    body: RigidBodyHandle,
    mesh: Mesh,
    params: FractureParams,
    origin: [f64; 3],
}

impl Scene {
    fn new(body: RigidBodyBuilder) -> hullsmith::Result<Self> {
        let mesh = Mesh::load(concat!(env!("CARGO_MANIFEST_DIR"), "/data/knot.off"))?;
        let parts = decompose(&mesh, &Params::default())?;
        let (collider, origin) = collider(&parts, 2500.0)?;
        let mut world = PhysicsWorld::new();
        let (body, _) = world.insert(body, collider);
        let params = FractureParams::default().pieces(30).slice(SliceParams::default().decomposition(parts));
        Ok(Self { world, body, mesh, params, origin })
    }

    fn shatter(&mut self) -> hullsmith::Result<Vec<RigidBodyHandle>> {
        replace_body(&mut self.world, self.body, self.origin, &fracture(&self.mesh, &self.params)?)
    }
}

fn main() -> hullsmith::Result<()> {
    let mut scene =
        Scene::new(RigidBodyBuilder::dynamic().translation(Vector::Y * 10.0).angvel(Vector::X * 0.5))?;
    let (_, ground) = scene.world.insert(
        RigidBodyBuilder::fixed().translation(Vector::NEG_Y),
        ColliderBuilder::cuboid(50.0, 1.0, 50.0),
    );
    while !scene.world.contact_pairs_with(ground).any(|pair| pair.has_any_active_contact()) {
        scene.world.step();
    }
    let body = &scene.world.bodies[scene.body];
    let hit = body.position().inverse_transform_point(body.translation().with_y(0.0)).as_dvec3();
    scene.params.pattern =
        Pattern::Impact { point: [0, 1, 2].map(|axis| hit[axis] + scene.origin[axis]), radius: 1.5 };
    let pieces = scene.shatter()?;

    (0..300).for_each(|_| scene.world.step());
    let spread =
        pieces.iter().map(|&piece| scene.world.bodies[piece].translation().length()).fold(0.0, f32::max);
    println!("the knot broke into {} pieces, which lie within {spread:.1} m", pieces.len());
    Ok(())
}

#[test]
fn mass_and_momentum_are_conserved() {
    let spinning = RigidBodyBuilder::dynamic()
        .rotation(Vector::new(0.3, 1.0, 0.2))
        .linvel(Vector::new(1.0, 2.0, 3.0))
        .angvel(Vector::new(0.5, -1.0, 2.0));
    let mut scene = Scene::new(spinning).unwrap();
    let totals = |world: &PhysicsWorld| {
        world.bodies.iter().fold((0.0, Vector::ZERO, Vector::ZERO), |(mass, linear, angular), (_, body)| {
            let (momentum, turn) = (body.linvel() * body.mass(), body.rotation());
            let spin = turn
                * (body.mass_properties().local_mprops.reconstruct_inertia_matrix()
                    * (turn.inverse() * body.angvel()));
            (mass + body.mass(), linear + momentum, angular + spin + body.center_of_mass().cross(momentum))
        })
    };
    scene.world.step();
    let before = totals(&scene.world);
    assert_eq!(scene.shatter().unwrap().len(), scene.world.bodies.len());
    let after = totals(&scene.world);
    assert!((after.0 / before.0 - 1.0).abs() < 1e-5);
    assert!(
        after.1.distance(before.1) < 1e-4 * before.1.length()
            && after.2.distance(before.2) < 1e-4 * before.2.length()
    );
}

#[test]
fn the_pieces_of_a_resting_body_stay_still() {
    let mut scene = Scene::new(RigidBodyBuilder::dynamic().can_sleep(false)).unwrap();
    scene.world.gravity = Vector::ZERO;
    let pieces = scene.shatter().unwrap();
    (0..30).for_each(|_| scene.world.step());
    let fastest = pieces.iter().map(|&piece| scene.world.bodies[piece].linvel().length()).fold(0.0, f32::max);
    assert!(pieces.len() >= 30 && fastest < 1e-3, "{fastest}");
}
