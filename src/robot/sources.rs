//! What each link's hulls are made from, or why it keeps its colliders.

use nalgebra::Matrix3;

use super::files::Files;
use super::meshes::Meshes;
use super::model::{Geometry, Link, Model, Shape};
use super::params::Choice;
use super::report::Source;
use crate::geometry::{Bounds, Vec3};
use crate::{Result, ShapeKind, Warning};

/// The ratios between the units that meshes come in.
const UNIT_RATIOS: [f64; 5] = [1000.0, 100.0, 10.0, 25.4, 1.0 / 0.0254];
/// Colliders that are smaller than this, in metres, are placeholders.
const LEAST_COLLIDER: f64 = 0.005;
/// Bounding boxes that differ by under this share of a diagonal agree.
const CLOSE: f64 = 0.02;
/// A mistake explains the difference if it leaves under this share of it, and under `ROUGHLY` of the diagonal.
const EXPLAINED: f64 = 0.25;
const ROUGHLY: f64 = 0.25;
/// Colliders that stand out of the visuals by this share of the larger diagonal are of something else.
const ELSEWHERE: f64 = 0.3;

/// The source of each link. This reads the files that it needs.
pub(super) fn sources(
    model: &Model,
    choices: &[Choice],
    files: &Files,
    meshes: &mut Meshes,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Source>> {
    meshes.try_to_load(model.links.iter().flat_map(|link| link.visuals.iter().chain(&link.collisions)));
    let has_colliders = model.links.iter().any(|link| !link.collisions.is_empty());
    let mut sources = Vec::new();
    for (link, choice) in model.links.iter().zip(choices) {
        let mut source = first_choice(link, choice, files, meshes)?;
        let is_generated = |shape: &Shape| matches!(shape.geometry, Geometry::Generated);
        let mut warn = |problem: String| warnings.push(link.warning(problem));
        if source == Source::Visual
            && !choice.is_by_name
            && let Some(mistake) = disagreement(link, meshes)
        {
            warn(format!("its visuals {mistake}, so its old colliders are used instead"));
            source = first_choice(link, &Choice { source: Source::Collision, ..*choice }, files, meshes)?;
        }
        if source != Source::Kept && link.shapes(source).iter().chain(&link.collisions).any(is_generated) {
            warn(
                "it has a mesh that MuJoCo generates, which cannot be read, so it keeps its colliders".into(),
            );
            source = Source::Kept;
        }
        let may_keep = source != Source::Kept && !choice.is_by_name && !is_for_planners(choice);
        if let Some(meaning) = link.meaning.as_ref().filter(|_| may_keep) {
            warn(format!(
                "it keeps its colliders, as {meaning}; to replace them all the same, give it `--from visual`"
            ));
            source = Source::Kept;
        }
        if source == Source::Visual && link.collisions.is_empty() && model.is_mjcf && has_colliders {
            warn("it had no colliders, and now collides; to prevent that, give it `keep`".into());
        }
        sources.push(source);
    }
    Ok(sources)
}

fn is_for_planners(choice: &Choice) -> bool {
    choice.params.shapes == [ShapeKind::Sphere]
}

/// The shapes that were asked for if they hold a mesh, and else the others if those do. Spheres also take the place
/// of primitives, as a planner knows no others.
fn first_choice(link: &Link, choice: &Choice, files: &Files, meshes: &Meshes) -> Result<Source> {
    let order: &[Source] = match choice.source {
        Source::Kept => return Ok(Source::Kept),
        // A caller who asks for the collision shapes trusts them, so their primitives are kept.
        Source::Collision if !link.collisions.is_empty() => &[Source::Collision],
        _ => &[Source::Visual, Source::Collision],
    };
    for &source in order {
        meshes.require(link.shapes(source), files)?;
        let has_mesh = |shape: &Shape| {
            matches!(shape.geometry, Geometry::Generated) || (shape.is_mesh() && meshes.of(shape).is_some())
        };
        if link.shapes(source).iter().any(has_mesh) {
            return Ok(source);
        }
    }
    let needs_spheres =
        is_for_planners(choice) && link.collisions.iter().any(|own| own.sphere_radius().is_none());
    Ok(if needs_spheres { Source::Collision } else { Source::Kept })
}

/// How the link's visuals plainly differ from its old colliders, if they do.
pub(super) fn disagreement(link: &Link, meshes: &Meshes) -> Option<&'static str> {
    // A mistake is made in each mesh's own frame.
    let around = |shapes: &[Shape], mistake: Matrix3<f64>| {
        let placed = |shape: &Shape| {
            let map = shape.transform()
                * if shape.is_mesh() { mistake } else { Matrix3::identity() }.to_homogeneous();
            let (turn, shift) = (map.fixed_resize::<3, 3>(0.0), map.column(3).xyz());
            Some(
                meshes
                    .of(shape)?
                    .faces()
                    .flatten()
                    .fold(Bounds::EMPTY, |all, own| all.with(&(turn * own + shift))),
            )
        };
        Bounds::of_boxes(shapes.iter().filter_map(placed))
    };
    let [seen, old] = [&link.visuals, &link.collisions].map(|shapes| around(shapes, Matrix3::identity()));
    let is_whole = link.collisions.iter().all(|shape| meshes.of(shape).is_some());
    let difference =
        |seen: &Bounds| (seen.min - old.min).amax().max((seen.max - old.max).amax()) / old.diagonal();
    if seen.min.x > seen.max.x
        || link.collisions.is_empty()
        || !is_whole
        || old.diagonal() < LEAST_COLLIDER
        || difference(&seen) < CLOSE
    {
        return None;
    }
    let explains =
        |mistake| difference(&around(&link.visuals, mistake)) < ROUGHLY.min(EXPLAINED * difference(&seen));
    let upright = Matrix3::from_columns(&[Vec3::x(), Vec3::z(), -Vec3::y()]);
    let ratio = old.diagonal() / seen.diagonal();
    let mut units = UNIT_RATIOS
        .into_iter()
        .flat_map(|own| [own, own.recip()])
        .filter(|own| (0.6..1.6).contains(&(own / ratio)));
    let beyond = (seen.min - old.min).max().max((old.max - seen.max).max());
    if units.any(|scale| [Matrix3::identity(), upright].into_iter().any(|turn| explains(turn * scale))) {
        Some("seem to be in other units")
    } else if explains(upright) || explains(upright.transpose()) {
        Some("seem to have another axis up")
    } else {
        (beyond > ELSEWHERE * old.diagonal().max(seen.diagonal()))
            .then_some("lie elsewhere than its colliders")
    }
}
