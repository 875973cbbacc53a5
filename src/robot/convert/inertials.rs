//! The links' inertials, mended where MuJoCo would refuse them.

use super::frames::placement;
use crate::Warning;
use crate::geometry::{Mat3, Vec3};
use crate::io::Fault;
use crate::io::write::inertial::{Inertial, LEAST};
use crate::io::write::tag::Tag;
use crate::io::xml::Element;
use crate::robot::model::{Link, Pose};
use crate::robot::urdf::origin;

/// What a moving link without mass is given: a gram, 3 cm from each axis.
const TOKEN_MASS: f64 = 1e-3;
const TOKEN_MOMENT: f64 = 1e-6;

/// The `<inertial>` of each of the `links`, from their `sources` in the URDF, or else as `given`.
pub(super) fn elements(
    links: &[Link],
    sources: &[&Element],
    given: &[Option<Inertial>],
    root_moves: bool,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Option<Tag>>, Fault> {
    let own = sources.iter().zip(given).map(|(link, given)| Ok(read(link)?.or(*given)));
    let mut inertials: Vec<_> = own.collect::<Result<_, Fault>>()?;
    // A link may get its mass from those that are fixed to it.
    let mut has_mass: Vec<bool> = inertials.iter().map(Option::is_some).collect();
    for (index, link) in links.iter().enumerate().rev() {
        if let Some(parent) = link.parent.filter(|_| link.joints.is_empty()) {
            has_mass[parent] |= has_mass[index];
        }
    }
    for (index, link) in links.iter().enumerate() {
        let moves = if index == 0 { root_moves } else { !link.joints.is_empty() };
        if moves && !has_mass[index] {
            warnings.push(
                link.warning(
                    "it moves but has no mass, so it was given a gram; `--density` weighs its shape",
                ),
            );
            inertials[index] = Some(Inertial {
                mass: TOKEN_MASS,
                center: Vec3::zeros(),
                tensor: Mat3::identity() * TOKEN_MOMENT,
            });
        }
    }
    Ok(links
        .iter()
        .zip(inertials)
        .map(|(link, inertial)| Some(element(link, &inertial?, warnings)))
        .collect())
}

/// `None` for a link without mass.
fn read(link: &Element) -> Result<Option<Inertial>, Fault> {
    let Some(element) = link.child("inertial") else { return Ok(None) };
    let mut entries = [0.0; 6];
    for (entry, name) in entries.iter_mut().zip(["ixx", "ixy", "ixz", "iyy", "iyz", "izz"]) {
        *entry = element.child_number("inertia", name)?.unwrap_or(0.0);
    }
    let [xx, xy, xz, yy, yz, zz] = entries;
    let (pose, mass) = (origin(element)?, element.child_number("mass", "value")?.unwrap_or(0.0));
    let turn = pose.rotation.to_rotation_matrix();
    let tensor = turn * Mat3::new(xx, xy, xz, xy, yy, yz, xz, yz, zz) * turn.transpose();
    if mass < 0.0 || !tensor.iter().all(|entry| entry.abs() < 1e100) {
        return Err(element.fault("has a negative mass, or an inertia beyond 1e100"));
    }
    Ok((mass > 0.0).then_some(Inertial { mass, center: pose.translation.vector, tensor }))
}

fn element(link: &Link, inertial: &Inertial, warnings: &mut Vec<Warning>) -> Tag {
    let (given, axes) = inertial.principal();
    let moments = physical(&given);
    if (moments - given).norm() > 1e-6 * given.norm() + 1e3 * LEAST {
        warnings.push(link.warning("no real body has its inertia, so the smaller moments were raised"));
    }
    let element = Tag::new("inertial").with_all(placement(&Pose::from_parts(inertial.center.into(), axes)));
    element.numbers("mass", [inertial.mass.max(LEAST)]).numbers("diaginertia", &moments)
}

/// No real body has a principal moment that is not positive, or is above the sum of the other two.
fn physical(moments: &Vec3) -> Vec3 {
    let positive = moments.map(|moment| moment.max(LEAST));
    let largest = positive.imax();
    let lack = (positive[largest] * (2.0 + 1e-9) - positive.sum()).max(0.0);
    Vec3::from_fn(|axis, _| positive[axis] + if axis == largest { 0.0 } else { lack / 2.0 })
}
