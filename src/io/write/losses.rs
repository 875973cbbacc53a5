//! Warnings of what a format leaves out or replaces.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use super::format::{ContentKind, Format, Holds, MaterialSupport};
use super::look::Wrap;
use super::scene::Scene;
use super::{Content, Export};
use crate::geometry::Bounds;
use crate::mesh::Channel;
use crate::{Attribute, Decomposition, Mesh, ShapeKind, Unit, Warning};

/// The sizes in metres that raise no doubt about a mesh's units, if those are stated and if not. A
/// part in millimetres is seldom under ten across, and a single body is seldom over ten metres.
const LIKELY_IF_STATED: Range<f64> = 0.001..10_000.0;
const LIKELY: Range<f64> = 0.001..10.0;

pub(super) fn of(scene: &Scene, format: &Format, holds: &Holds) -> Vec<Warning> {
    let Scene { export, path, content, .. } = scene;
    let (meshes, parts): (Vec<&Mesh>, Vec<&Decomposition>) = match *content {
        Content::Hulls(mesh, parts) => (mesh.into_iter().collect(), vec![parts]),
        Content::Objects(objects) => objects.iter().map(|&(_, mesh, parts)| (mesh, parts)).unzip(),
        Content::Pieces(all) | Content::Colliders(all) => {
            (all.iter().map(|piece| piece.mesh()).collect(), vec![])
        }
        Content::Chunks(_) => Default::default(),
        Content::Level(_, level) => (vec![], level.shapes().iter().collect()),
        Content::Ragdoll(_, ragdoll) => (vec![], ragdoll.limbs().iter().map(|limb| &limb.parts).collect()),
    };
    let mut warnings = export.warnings(path, meshes);
    warnings.extend(export.substitutions(path, parts));

    let is_of_pieces = content.kind() == ContentKind::Pieces;
    let settings = [
        ("mass", export.mass.is_some()),
        ("visual", export.visual && !is_of_pieces),
        ("physics", export.physics),
        ("static_body", export.static_body),
        ("free_joint", export.free_joint),
        ("package", export.package.is_some()),
        ("file_per_hull", export.file_per_hull && (is_of_pieces || scene.layout.is_some())),
    ];
    let never: &[&str] = match content.kind() {
        ContentKind::Level => &["static_body", "free_joint"],
        ContentKind::Ragdoll if format.name == "MJCF" => &["static_body", "visual"],
        ContentKind::Ragdoll => &["static_body"],
        _ => &[],
    };
    let is_followed = |name: &&str| format.settings.contains(name) && !never.contains(name);
    let idle = settings.into_iter().filter(|(name, is_set)| *is_set && !is_followed(name));
    warnings.extend(idle.map(|(setting, _)| Warning::IdleSetting { format: format.name, setting }));

    let channels = scene.meshes().flat_map(|mesh| &mesh.channels);
    let mut dropped: BTreeSet<String> = channels.filter_map(|channel| lost_from(channel, holds)).collect();
    let has_the_source = scene.layout.is_some() && format.name == "GLB";
    if has_the_source && !holds.bodies && scene.layout.iter().any(|layout| !layout.movers.is_empty()) {
        dropped.insert("the motion of the bodies, as only `physics` has that".into());
    }
    if let Content::Level(source, level) = content
        && has_the_source
        && source.original.host.is_some()
        && level.bodies().iter().any(|body| body.is_dynamic && source.nodes()[body.node].origin.is_none())
    {
        dropped.insert("the link between a dynamic body and its mesh, where that is a GPU instance".into());
    }
    if has_the_source || scene.meshes().next().is_some() {
        warnings.extend_from_slice(export.materials.warnings());
    }
    if let Content::Level(source, _) | Content::Ragdoll(source, _) = content
        && has_the_source
        && source.original.host.as_ref().is_some_and(|host| host.uses(super::glb::BODY))
    {
        warnings.push(Warning::CollidersTwice);
    }
    dropped.extend(loses_wrapping(scene, holds).then(|| "the clamping or mirroring of images".into()));
    dropped.extend(scene.looks.dropped.iter().cloned());
    warnings.extend(dropped.into_iter().map(|what| Warning::Dropped { format: format.name, what }));
    warnings
}

/// Whether an image would repeat where it should not. That shows only past its edge.
fn loses_wrapping(scene: &Scene, holds: &Holds) -> bool {
    let MaterialSupport::Looks { wraps, .. } = holds.materials else { return false };
    let mut used = scene.looks.by_slot.values().flat_map(|look| &look.maps).map(|map| map.wrap);
    let mut uvs =
        scene.meshes().filter_map(|mesh| mesh.attribute::<2>(&Attribute::Uv(0))).flatten().flatten();
    // Only the format that has every mode has one for each axis.
    let is_lost = |[across, down]: [Wrap; 2]| {
        !wraps.contains(&Wrap::Mirror) && (across != down || !wraps.contains(&across))
    };
    used.any(is_lost) && uvs.any(|part| !(0.0..=1.0).contains(part))
}

fn lost_from(channel: &Channel, holds: &Holds) -> Option<String> {
    Some(match &channel.attribute {
        attribute if (holds.attribute)(attribute, channel.width) => return None,
        Attribute::Color if (holds.attribute)(&Attribute::Color, 3) => {
            let mut opacities = channel.values.chunks(channel.width).map(|row| row[3]);
            return opacities
                .any(|opacity| opacity < 1.0)
                .then(|| "the opacity of the vertex colours".into());
        }
        Attribute::Color => "the vertex colours".into(),
        Attribute::Normal => "the normals".into(),
        Attribute::Tangent => "the tangents".into(),
        Attribute::Uv(set) => format!("set {set} of the texture coordinates"),
        Attribute::Custom(name) => format!("the attribute `{}`", name.escape_debug()),
    })
}

impl Export {
    /// Whether a simulator would take `meshes`, as written to `path`, to be of an unlikely size. This is among
    /// the warnings of an [`output`](Self::output).
    pub fn warnings<'a>(
        &self,
        path: impl AsRef<Path>,
        meshes: impl IntoIterator<Item = &'a Mesh>,
    ) -> Vec<Warning> {
        let has_bodies = Format::of(path.as_ref()).is_some_and(|format| (format.holds)(self).bodies);
        let boxes: Vec<Bounds> = meshes.into_iter().filter(|_| has_bodies).map(Mesh::bounds).collect();
        let meters =
            Bounds::of_boxes(boxes.iter().copied()).diagonal() * self.units.map_or(1.0, Unit::meters);
        let likely = if self.units.is_some() { LIKELY_IF_STATED } else { LIKELY };
        Vec::from_iter(
            (!boxes.is_empty() && !likely.contains(&meters)).then_some(Warning::UnlikelySize { meters }),
        )
    }

    /// What stands in for the kinds of primitive among `parts` that the format of `path` lacks. These are among
    /// the warnings of an [`output`](Self::output).
    pub fn substitutions<'a>(
        &self,
        path: impl AsRef<Path>,
        parts: impl IntoIterator<Item = &'a Decomposition>,
    ) -> Vec<Warning> {
        let Some(holds) = Format::of(path.as_ref()).map(|format| (format.holds)(self)) else {
            return Vec::new();
        };
        let kinds: BTreeSet<ShapeKind> = parts.into_iter().flat_map(|parts| parts.shapes().kinds()).collect();
        let is_lacking = |&&kind: &&ShapeKind| {
            let is_native = holds.primitives.contains(&kind) && !self.file_per_hull;
            kind != ShapeKind::Hull && !is_native && self.unreal_prefix(kind).is_none()
        };
        let in_three = (holds.splits_capsules && kinds.contains(&ShapeKind::Capsule))
            .then_some(Warning::CapsuleInThreeParts);
        kinds
            .iter()
            .filter(is_lacking)
            .map(|&kind| Warning::PrimitiveAsHull { kind })
            .chain(in_three)
            .collect()
    }
}
