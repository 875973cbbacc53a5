//! The links' joints, and the constraints that stand for mimics.

use crate::Warning;
use crate::io::Fault;
use crate::io::write::tag::{Tag, spaced};
use crate::io::xml::Element;
use crate::robot::model::{Joint, Link, Motion};

/// The end of a range that stands for none. MuJoCo takes larger numbers for mistakes.
const BOUNDLESS: f64 = 1e9;

/// The joints of a `link`, from their `source` in the URDF.
pub(super) fn elements(link: &Link, source: &Element, is_at_top: bool) -> Result<Vec<Tag>, Fault> {
    let positive = |tag, name| {
        let found = source.child(tag).map_or(Ok(None), |own| own.limits(name))?;
        Ok::<_, Fault>(found.map(|[value]| value).filter(|&value| value > 0.0 && value.is_finite()))
    };
    let mut dynamics = Vec::new();
    for (ours, theirs) in [("damping", "damping"), ("frictionloss", "friction")] {
        dynamics.extend(positive("dynamics", theirs)?.map(|value| (ours, spaced([value]))));
    }
    let effort = positive("limit", "effort")?.map(|most| ("actuatorfrcrange", spaced([-most, most])));

    let mut tags = Vec::new();
    for Joint { name, motion, axis, range, .. } in &link.joints {
        let kind = match motion {
            Motion::Free if is_at_top => return Ok(vec![Tag::named("freejoint", name)]),
            // MuJoCo has free joints only at the top.
            Motion::Free => {
                let slide = |(end, axis)| {
                    Tag::named("joint", &format!("{name}_{end}")).with("type", "slide").with("axis", axis)
                };
                tags.extend([("x", "1 0 0"), ("y", "0 1 0"), ("z", "0 0 1")].map(slide));
                "ball"
            }
            Motion::Ball => "ball",
            Motion::Hinge => "hinge",
            Motion::Slide => "slide",
        };
        let mut joint = Tag::named("joint", name).with("type", kind).with_all(dynamics.clone());
        if kind != "ball" {
            let limits = range
                .map(|range| ("range", spaced(range.map(|end| end.clamp(-BOUNDLESS, BOUNDLESS)))))
                .into_iter()
                .chain(effort.clone());
            joint = joint.numbers("axis", axis.iter()).with_all(limits);
        }
        tags.push(joint);
    }
    Ok(tags)
}

pub(super) fn equalities(links: &[Link], warnings: &mut Vec<Warning>) -> Vec<Tag> {
    let joints = links.iter().flat_map(|link| link.joints.iter().map(move |joint| (link, joint)));
    let can_lead = |joint: &Joint| matches!(joint.motion, Motion::Hinge | Motion::Slide);
    let mut tags = Vec::new();
    for (link, joint) in joints.clone() {
        let Some(mimic) = &joint.mimic else { continue };
        let has_leader = joints.clone().any(|(_, other)| other.name == mimic.leader && can_lead(other));
        if !has_leader || mimic.leader == joint.name {
            let leader = mimic.leader.escape_debug();
            warnings.push(link.warning(format!(
                "it mimics `{leader}`, which is no other moving joint, so it moves freely"
            )));
            continue;
        }
        let pair = Tag::new("joint").with("joint1", &joint.name).with("joint2", &mimic.leader);
        tags.push(pair.numbers("polycoef", [mimic.offset, mimic.factor, 0.0, 0.0, 0.0]));
    }
    tags
}
