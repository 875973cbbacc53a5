//! Writes MJCF, MuJoCo's format. The meshes are in the file itself, so only its images lie beside it.

mod layout;

use std::io::{self, Write};

use super::format::{ContentKind, Format, Holds, Instances, MaterialSupport};
use super::inertial::{Inertial, LEAST};
use super::look::{Look, Role, Wrap};
use super::scene::{Body, Scene, in_model};
use super::tag::Tag;
use crate::geometry::{Rigid, Vec3, mean};
use crate::io::disk::{Folder, Sidecars};
use crate::io::materials::ImageKind;
use crate::io::palette::colour;
use crate::{Attribute, Hull, Mesh, Primitive, ShapeKind};

pub(super) const FORMAT: Format = Format {
    name: "MJCF",
    extensions: &["xml"],
    kinds: &[ContentKind::Hulls, ContentKind::Colliders, ContentKind::Level, ContentKind::Ragdoll],
    up: Some([0.0, 0.0, 1.0]),
    settings: &["mass", "visual", "physics", "free_joint", "static_body"],
    holds: |export| Holds {
        bodies: true,
        primitives: ShapeKind::ALL,
        mesh_with_hulls: export.visual,
        attribute: |attribute, _| matches!(attribute, Attribute::Normal | Attribute::Uv(0)),
        instances: Instances::Moved,
        materials: MATERIALS,
        ..Holds::HULLS_ONLY
    },
    write,
};

pub(super) const MATERIALS: MaterialSupport = MaterialSupport::Looks {
    maps: &[Role::Color],
    images: &[ImageKind::Png],
    wraps: &[Wrap::Repeat],
    statements: false,
};

/// The groups that MuJoCo's own models use. Its viewer shows the first and hides the second.
pub(crate) const SHOWN_GROUP: u8 = 2;
pub(crate) const HIDDEN_GROUP: u8 = 3;

fn write(scene: &Scene, out: &mut dyn Write, sidecars: &mut Sidecars) -> io::Result<()> {
    let (model, mut colours) = (&scene.name, (0..).map(colour));
    let mut assets: Vec<Tag> =
        scene.looks.by_slot.values().flat_map(|look| material(model, look, sidecars)).collect();
    let geoms: Vec<Vec<Geom>> =
        scene.bodies.iter().map(|body| geoms(scene, body, &mut colours, &mut assets)).collect();
    let whole = |(body, geoms): (&Body, &Vec<Geom>)| {
        let content = scene.export.free_joint.then(|| Tag::new("freejoint")).into_iter();
        let content = content.chain([inertial(&scene.inertial(body)?)]);
        let geoms = geoms.iter().map(|geom| geom.placed(&geom.name, &Rigid::identity()));
        Ok(Tag::named("body", &body_name(model, &body.name)).holding(content.chain(geoms)))
    };
    let (world, contact) = match &scene.layout {
        Some(layout) => (layout::world(scene, layout, &geoms)?, layout::contact(model, layout)),
        None => (scene.bodies.iter().zip(&geoms).map(whole).collect::<io::Result<_>>()?, None),
    };
    sidecars.hull_names =
        scene.hull_names(&(FORMAT.holds)(&scene.export)).iter().map(|name| in_model(model, name)).collect();
    let has_joints = scene.layout.iter().flat_map(|layout| &layout.movers).any(|mover| mover.joint.is_some());
    let sections = [
        classes(model, scene.meshes().next().is_some()),
        Tag::new("asset").holding(assets),
        Tag::new("worldbody").holding(world),
    ];
    // MuJoCo's friction is soft, so without that solver a fallen figure creeps by millimetres each second.
    let for_joints =
        [Tag::new("compiler").with("angle", "radian"), Tag::new("option").with("noslip_iterations", 5)];
    let for_joints = for_joints.into_iter().filter(|_| has_joints);
    Tag::new("mujoco").with("model", model).holding(for_joints).holding(sections).holding(contact).write(out)
}

fn body_name(model: &str, name: &str) -> String {
    // MuJoCo has a body of this name already.
    Some(in_model(model, name)).filter(|name| name != "world").unwrap_or_else(|| "world_body".into())
}

fn inertial(inertial: &Inertial) -> Tag {
    Tag::new("inertial")
        .numbers("pos", &inertial.center)
        .numbers("mass", [inertial.mass])
        .numbers("fullinertia", inertial.entries())
}

/// A collider or a visual of a body, which can be placed many times.
struct Geom {
    name: String,
    /// All but its name and its place.
    tag: Tag,
    centre: Vec3,
    /// Its x and y axes, if it is a primitive.
    axes: Option<[Vec3; 2]>,
}

impl Geom {
    fn of_collider(tag: Tag, name: &str, hull: &Hull, primitive: Option<Primitive>) -> (Self, Option<Tag>) {
        let Some(shape) = primitive else {
            // MuJoCo holds vertices in `f32`, so they lie around zero.
            let centre = mean(&hull.points());
            // It weighs every mesh, though the body's inertial wins, and refuses a speck by its volume.
            let speck = (hull.volume() < 100.0 * LEAST).then_some(("inertia", "shell"));
            let asset = Tag::named("mesh", name)
                .with_all(speck)
                .numbers("vertex", coordinates(hull.vertices(), &centre));
            return (
                Self { name: name.into(), tag: tag.with("mesh", name), centre, axes: None },
                Some(asset),
            );
        };
        let size = match shape.kind {
            ShapeKind::Box => shape.half_extents().into(),
            ShapeKind::Sphere => vec![shape.radius()],
            _ => vec![shape.radius(), shape.half_length()],
        };
        let tag = tag.with("type", shape.kind).numbers("size", size);
        (
            Self { name: name.into(), tag, centre: shape.centre, axes: Some([shape.axis(0), shape.axis(1)]) },
            None,
        )
    }

    fn placed(&self, name: &str, pose: &Rigid) -> Tag {
        self.at(Tag::named("geom", name).with_those_of(&self.tag), pose)
    }

    fn at(&self, tag: Tag, pose: &Rigid) -> Tag {
        let axes = self.axes.or((pose.rotation != Default::default()).then(|| [Vec3::x(), Vec3::y()]));
        let tag = tag.numbers("pos", &pose.transform_point(&self.centre.into()).coords);
        // A class's `euler` would win over a `quat`, but not over `xyaxes`.
        axes.into_iter()
            .fold(tag, |tag, axes| tag.numbers("xyaxes", axes.map(|axis| pose * axis).iter().flatten()))
    }
}

/// The geoms of a body. The meshes that they need are added to the `assets`.
fn geoms(
    scene: &Scene,
    body: &Body,
    colours: &mut dyn Iterator<Item = [f32; 3]>,
    assets: &mut Vec<Tag>,
) -> Vec<Geom> {
    let (model, mut geoms) = (&scene.name, Vec::new());
    let geom = |class: &str| Tag::new("geom").with("class", format!("{model}_{class}"));
    for (own, [red, green, blue]) in body.colliders.iter().zip(colours) {
        let tag = geom("collision").numbers("rgba", [red, green, blue, 1.0]);
        let (geom, asset) = Geom::of_collider(tag, &in_model(model, &own.name), &own.hull, own.primitive);
        geoms.push(geom);
        assets.extend(asset);
    }
    // A geom has one material.
    for part in body.meshes.iter().flat_map(|(name, mesh)| scene.looks.parts(name, mesh)) {
        let (name, centre) = (in_model(model, &part.name), part.mesh.bounds().centre());
        let material = part.look.map(|look| ("material", in_model(model, &look.name)));
        assets.push(visual_asset(&name, &part.mesh, &centre));
        geoms.push(Geom {
            tag: geom("visual").with("mesh", &name).with_all(material),
            name,
            centre,
            axes: None,
        });
    }
    geoms
}

/// The `<material>` of a look, after its `<texture>` if it has one.
pub(super) fn material(model: &str, look: &Look, sidecars: &mut Sidecars) -> Vec<Tag> {
    let name = in_model(model, &look.name);
    let texture = look.map(Role::Color).map(|map| {
        let folder = sidecars.folder(Folder::Meshes);
        let file = sidecars.add(format!("{folder}/{}", map.image.name), map.image.bytes.to_vec());
        Tag::named("texture", &name).with("type", "2d").with("file", file)
    });
    let material = Tag::named("material", &name)
        .numbers("rgba", look.color)
        .numbers("emission", look.emission.into_iter().reduce(f64::max))
        .numbers("metallic", [look.metallic])
        .numbers("roughness", [look.roughness])
        .with_all(texture.as_ref().map(|_| ("texture", &name)));
    texture.into_iter().chain([material]).collect()
}

/// `geom` with the form and the place of a part, and the mesh `name` if it needs one.
#[cfg(feature = "robots")]
pub(crate) fn collider(
    geom: Tag,
    name: &str,
    hull: &Hull,
    primitive: Option<Primitive>,
) -> (Tag, Option<Tag>) {
    let (geom, asset) = Geom::of_collider(geom, name, hull, primitive);
    (geom.at(geom.tag.clone(), &Rigid::identity()), asset)
}

/// A mesh to look at, with `origin` at zero. As a shell, it may be open or flat.
pub(super) fn visual_asset(name: &str, mesh: &Mesh, origin: &Vec3) -> Tag {
    // MuJoCo asks for four vertices, used or not.
    let count = mesh.positions().len().max(4);
    let mut positions = mesh.positions().to_vec();
    positions.resize(count, mesh.bounds().centre().into());
    let mut asset =
        Tag::named("mesh", name).with("inertia", "shell").numbers("vertex", coordinates(&positions, origin));
    for channel in &mesh.channels {
        let values = channel.values.iter().cycle().take(count * channel.width);
        match channel.attribute {
            Attribute::Normal => asset = asset.numbers("normal", values),
            Attribute::Uv(0) => asset = asset.numbers("texcoord", values),
            _ => {}
        }
    }
    asset.numbers("face", mesh.triangles().as_flattened())
}

fn coordinates(positions: &[[f64; 3]], origin: &Vec3) -> impl Iterator<Item = f32> {
    positions.iter().flat_map(move |&position| <[f32; 3]>::from((Vec3::from(position) - origin).cast()))
}

/// The classes `<model>_collision` and `<model>_visual`. Hulls show only where nothing else would.
pub(crate) fn classes(model: &str, has_visuals: bool) -> Tag {
    let geom = |group: u8| Tag::new("geom").with("type", "mesh").with("group", group);
    let class =
        |kind: &str, geom| Tag::new("default").with("class", format!("{model}_{kind}")).holding([geom]);
    let collision = class("collision", geom(if has_visuals { HIDDEN_GROUP } else { SHOWN_GROUP }));
    let visual =
        class("visual", geom(SHOWN_GROUP).with_all([("contype", 0), ("conaffinity", 0), ("density", 0)]));
    Tag::new("default").holding([collision]).holding(has_visuals.then_some(visual))
}
