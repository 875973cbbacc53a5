//! The stress solver against closed forms, with no physics engine.

use hullsmith::destruct::*;
use hullsmith::{Error, Region};

use crate::destruct::{GROUND, sliced};
use crate::oracle::assert_close;
use crate::shapes::{blocks, cuboid};

const G: f64 = 9.81;
const FRAME: f64 = 1.0 / 60.0;

fn made_of(asset: &Asset, material: Material) -> Destructible {
    Destructible::new(asset).with_material(material).unwrap()
}

/// Bears the loads that `load` makes of each actor's weight until nothing changes. Returns the frames too.
fn settle(instance: &mut Destructible, load: impl Fn(Load) -> Load) -> (Vec<Event>, usize) {
    let mut events = Vec::new();
    for frame in 1..2000 {
        let loads: Vec<Load> = instance.actors().map(|(id, _)| load(Load::new(id, [0.0, -G, 0.0]))).collect();
        events.extend(instance.bear(&loads, FRAME).unwrap().events);
        if instance.is_settled() {
            return (events, frame);
        }
    }
    panic!("it never settles");
}

fn bonds(instance: &Destructible) -> impl Iterator<Item = (Bond, Option<BondLoad>)> {
    instance.asset().bonds().iter().enumerate().map(|(id, bond)| (*bond, instance.bond_load(BondId(id))))
}

/// The upward force of the world.
fn support(instance: &Destructible) -> f64 {
    bonds(instance).filter(|(bond, _)| bond.other.is_none()).map(|(_, load)| load.unwrap().force[1]).sum()
}

/// The least value from `low` to `high` that `breaks`.
fn threshold([mut low, mut high]: [f64; 2], breaks: impl Fn(f64) -> bool) -> f64 {
    assert!(!breaks(low) && breaks(high));
    for _ in 0..10 {
        let middle = 0.5 * (low + high);
        *(if breaks(middle) { &mut high } else { &mut low }) = middle;
    }
    high
}

#[test]
fn the_foot_of_a_column_carries_its_weight_and_what_rests_on_it() {
    let mut column =
        made_of(&sliced([1.0, 10.0, 2.0], &[[2, 20, 3]], 0).anchored(&GROUND).unwrap(), Material::CONCRETE);
    assert_eq!(settle(&mut column, |load| load).0, []);
    assert_close(support(&column), 2400.0 * 20.0 * G, 1e-3);
    for (bond, load) in bonds(&column).filter(|(bond, _)| bond.other.is_some() && bond.normal[1] == 1.0) {
        assert_close(load.unwrap().compression, 2400.0 * G * (10.0 - bond.centroid[1]), 1e-2);
    }
    let weight = Contact::new([0.0, -1.0, 0.0], vec![([0.3, 10.0, 1.0], 1e5 * FRAME)], 1e4);
    assert_eq!(settle(&mut column, |load| load.contacts(vec![weight.clone()])).0, []);
    assert_close(support(&column), 2400.0 * 20.0 * G + 1e5, 1e-3);
}

#[test]
fn the_feet_of_a_fractured_arch_carry_its_weight() {
    let arch = blocks(&[[[0.0; 3], [8.0, 6.0, 1.0]]], &[[[1.0, -1.0, -1.0], [7.0, 5.0, 2.0]]]).mesh();
    let asset = Asset::from_mesh(&arch, &LevelParams::default().levels(vec![8, 8])).unwrap();
    let mut arch = made_of(&asset.anchored(&GROUND).unwrap(), Material::CONCRETE);
    assert_eq!(settle(&mut arch, |load| load).0, []);
    assert_close(support(&arch), 2400.0 * 18.0 * G, 1e-3);
}

/// A beam along x from a wall at zero, after it has borne its weight.
fn cantilever(asset: &Asset, material: Material) -> Destructible {
    let wall = Region::Box { min: [-1.0; 3], max: [1e-6, 9.0, 9.0] };
    let mut beam = made_of(&asset.anchored(&Anchor::Inside(wall)).unwrap(), material);
    settle(&mut beam, |load| load);
    beam
}

fn has_fallen(beam: &Destructible) -> bool {
    beam.actors().any(|(_, actor)| !actor.is_anchored())
}

/// The length at which the stress at the root, 3ρgL²/h, is the strength.
fn longest(depth: f64, material: Material) -> f64 {
    (material.tension * depth / (3.0 * material.density * G)).sqrt()
}

#[test]
fn a_cantilever_breaks_at_its_root_at_the_length_of_beam_theory() {
    let cases = [
        ([0.5, 0.5], [20, 1, 1], Material::CONCRETE),
        ([0.2, 1.0], [30, 1, 2], Material::CONCRETE),
        ([0.6, 0.2], [24, 4, 1], Material::MASONRY),
        ([0.4, 0.4], [40, 3, 3], Material::STONE),
    ];
    for ([depth, width], slices, material) in cases {
        let beam = |length: f64| cantilever(&sliced([length, depth, width], &[slices], 0), material);
        let expected = longest(depth, material);
        let length = threshold([0.5 * expected, 2.0 * expected], |length| has_fallen(&beam(length)));
        assert_close(length, expected, 0.15);
        let broken = beam(1.02 * length);
        assert!(bonds(&broken).all(|(bond, load)| load.is_some() || bond.centroid[0] < 0.2 * length));
    }
}

#[test]
fn a_cantilever_of_irregular_chunks_breaks_near_that_length() {
    let expected = longest(0.5, Material::CONCRETE);
    let breaks = |length: f64| {
        let mesh = cuboid([0.0; 3], [length, 0.5, 0.5]).mesh();
        let asset = Asset::from_mesh(&mesh, &LevelParams::default().levels(vec![40])).unwrap();
        has_fallen(&cantilever(&asset, Material::CONCRETE))
    };
    // The wall grips whole chunks, so the first half metre or so does not hang free.
    assert_close(threshold([0.4 * expected, 2.0 * expected], breaks) - 0.5, expected, 0.15);
}

#[test]
fn a_spinning_bar_parts_in_the_middle_at_the_speed_of_theory() {
    let asset = sliced([4.0, 0.2, 0.2], &[[20, 1, 1]], 0);
    let spun = |rate: f64| {
        let mut bar = made_of(&asset, Material::CONCRETE);
        settle(&mut bar, |load| load.spin([0.0, 0.0, rate]));
        bar
    };
    // The tension in the middle is ρω²L²/8.
    let rate = threshold([0.0, 100.0], |rate| spun(rate).actors().len() > 1);
    assert_close(rate, (8.0 * 3e6 / (2400.0 * 16.0_f64)).sqrt(), 0.01);
    assert!(bonds(&spun(rate)).all(|(bond, load)| load.is_some() || (bond.centroid[0] - 2.0).abs() < 0.5));
}

#[test]
fn a_column_is_crushed_at_its_foot_at_the_height_of_theory() {
    let soft = Material::CONCRETE.compression(2e5);
    let crushed = |height: f64| {
        let mut column =
            made_of(&sliced([1.0, height, 1.0], &[[1, 40, 1]], 0).anchored(&GROUND).unwrap(), soft);
        settle(&mut column, |load| load)
            .0
            .iter()
            .any(|event| matches!(event, Event::Crushed { chunk, .. } if chunk.0 < 2))
    };
    assert_close(threshold([4.0, 16.0], crushed), 2e5 / (2400.0 * G), 0.03);
}

#[test]
fn a_bond_has_its_own_strength_and_breaks_by_id() {
    let asset = sliced([1.2 * longest(0.5, Material::CONCRETE), 0.5, 0.5], &[[12, 1, 1]], 0);
    let wall = Anchor::Inside(Region::Box { min: [-1.0; 3], max: [1e-6, 9.0, 9.0] });
    let asset = asset.anchored(&wall).unwrap();
    let broken = |strengths: Vec<f32>| {
        let mut beam = made_of(&asset.with_strengths(strengths).unwrap(), Material::CONCRETE);
        settle(&mut beam, |load| load);
        (0..12).filter(|&id| beam.bond_load(BondId(id)).is_none()).collect::<Vec<_>>()
    };
    assert_eq!(broken(vec![2.0; 12]), [0; 0]);
    assert_eq!(broken((0..12).map(|id| if id == 5 { 0.1 } else { 2.0 }).collect()), [5]);
    assert!(matches!(asset.with_strengths(vec![0.0; 12]), Err(Error::BadBond { bond: 0, .. })));

    let mut beam = Destructible::new(&asset);
    assert!(matches!(beam.break_bonds(&[BondId(3), BondId(12)]), Err(Error::BadBond { bond: 12, .. })));
    assert_eq!(beam.actors().len(), 1);
    assert!(!beam.break_bonds(&[BondId(3)]).unwrap().is_empty() && beam.actors().len() == 2);
}

#[test]
fn the_budget_changes_when_a_thing_breaks_and_not_what() {
    let asset = sliced([14.0, 6.0, 1.0], &[[14, 6, 2]], 0);
    let wall = Anchor::Inside(Region::Box { min: [-1.0; 3], max: [1e-6, 9.0, 9.0] });
    let with_budget = |budget: usize| {
        let mut slab = made_of(&asset.anchored(&wall).unwrap(), Material::MASONRY);
        slab.set_stress_budget(budget).unwrap();
        let (events, frames) = settle(&mut slab, |load| load);
        (events, slab.state(), frames)
    };
    let (slow, fast) = (with_budget(1000), with_budget(usize::MAX));
    assert!(!fast.0.is_empty() && slow.2 > 10 * fast.2, "{} and {} frames", slow.2, fast.2);
    assert_eq!((&slow.0, &slow.1), (&fast.0, &fast.1));
}

#[test]
fn a_structure_that_is_hit_in_every_frame_still_fails_from_stress() {
    let wall = Anchor::Inside(Region::Box { min: [-1.0; 3], max: [1e-6, 9.0, 9.0] });
    let asset = sliced([14.0, 6.0, 1.0], &[[14, 6, 2]], 0).anchored(&wall).unwrap();
    let far = asset.bonds().iter().position(|bond| bond.centroid[0] > 12.0).unwrap();
    let frames_to_fall = |is_hit: bool| {
        let mut slab = made_of(&asset, Material::MASONRY);
        slab.set_stress_budget(1000).unwrap();
        (1..2000).find(|frame| {
            if is_hit {
                slab.set_bond_health(BondId(far), 1.0 - 1e-4 * *frame as f32).unwrap();
            }
            let loads: Vec<Load> = slab.actors().map(|(id, _)| Load::new(id, [0.0, -G, 0.0])).collect();
            !slab.bear(&loads, FRAME).unwrap().events.is_empty()
        })
    };
    let [left_alone, hit] = [false, true].map(|is_hit| frames_to_fall(is_hit).expect("it falls"));
    assert!(left_alone > 10 && hit < 2 * left_alone, "{left_alone} and {hit} frames");
}

#[test]
fn two_equal_balls_are_two_blows() {
    let asset = sliced([6.0, 4.0, 0.3], &[[12, 8, 1]], 0).anchored(&GROUND).unwrap();
    let mut wall = made_of(&asset, Material::CONCRETE);
    let touch = |x: f64, impulse: f64, ball: u64| {
        Contact::new([0.0, 0.0, 1.0], vec![([x, 2.25, 0.0], impulse)], 4000.0).body(ball)
    };
    let contacts = vec![touch(1.25, 4e4, 0), touch(1.75, 1.0, 0), touch(4.75, 1.0, 1)];
    let load = Load::new(wall.actors().next().unwrap().0, [0.0; 3]).contacts(contacts);
    let surplus = wall.bear(&[load], FRAME).unwrap().surplus.remove(0);
    assert!(surplus[0] > 0.9 && surplus[1] == surplus[0] && surplus[2] == 0.0, "{surplus:?}");
}

#[test]
fn a_solve_starts_from_the_last_and_is_not_repeated() {
    let mut block =
        made_of(&sliced([6.0, 12.0, 6.0], &[[6, 12, 6]], 0).anchored(&GROUND).unwrap(), Material::CONCRETE);
    block.set_stress_budget(2500).unwrap();
    let (cold, idle) = (settle(&mut block, |load| load).1, settle(&mut block, |load| load).1);
    block.set_bond_health(BondId(7), 0.9).unwrap();
    let warm = settle(&mut block, |load| load).1;
    assert!(idle == 1 && warm < cold, "{cold}, {idle} and {warm} frames");
}

#[test]
fn bad_numbers_are_refused() {
    let mut plain = Destructible::new(&sliced([1.0; 3], &[[2; 3]], 0));
    let load = Load::new(plain.actors().next().unwrap().0, [0.0; 3]);
    assert!(plain.bear(&[], FRAME).unwrap_err().to_string().starts_with("material"));
    assert!(plain.clone().with_material(Material::WOOD.shear(f64::NAN)).is_err());
    let mut wooden = plain.with_material(Material::WOOD).unwrap();
    assert!(wooden.bear(&[], 0.0).is_err() && wooden.set_stress_budget(0).is_err());
    let pull = Contact::new([0.0, 1.0, 0.0], vec![([0.0; 3], -1.0)], 0.0);
    for bad in [load.clone().spin([f64::INFINITY; 3]), load.contacts(vec![pull])] {
        assert!(wooden.bear(&[bad], FRAME).unwrap_err().to_string().starts_with("loads"));
    }
}

#[test]
fn a_refund_passes_through_a_light_body_to_the_heavy_one_behind() {
    // A ball of 990 kg has driven a stone of 10 kg along x into a wall.
    let push = |way: f64, mass: f64| Contact::new([way, 0.0, 0.0], vec![([0.0; 3], 5000.0)], mass);
    let describe = |body: &'static str| match body {
        "wall" => (0.0, vec![("stone", push(1.0, 10.0))]),
        "stone" => (10.0, vec![("wall", push(-1.0, 0.0)), ("ball", push(1.0, 990.0))]),
        _ => (990.0, vec![("stone", push(-1.0, 10.0))]),
    };
    let given = refunds([("wall", &[0.8][..])], describe, |_| None);
    assert_eq!(given, [("ball", [0.0; 3], [3960.0, 0.0, 0.0])]);
    // Friction took another 940 of the ball's momentum.
    let given =
        refunds([("wall", &[0.8][..])], describe, |body| (body == "ball").then_some([-6.0, 0.0, 0.0]));
    assert_close(given[0].2[0], 3960.0 / 5000.0 * 5940.0, 1e-9);
}
