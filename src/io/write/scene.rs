//! What the writers are given: named bodies, in the units and axes of their format.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

use super::format::{Format, Holds, Instances};
use super::inertial::Inertial;
use super::layout::{Layout, Mover, Placement};
use super::look::Looks;
use super::{Content, Export, losses};
use crate::error::require;
use crate::geometry::{Mat3, Vec3};
use crate::io::names::{Names, plain};
use crate::primitive::Shapes;
use crate::{Engine, Hull, MassProperties, Mesh, Piece, Primitive, Result, ShapeKind, Unit, Warning};

pub(super) struct Scene<'a> {
    pub export: Export,
    pub path: PathBuf,
    pub content: Content<'a>,
    /// The model's, in plain letters.
    pub name: String,
    pub bodies: Vec<Body<'a>>,
    /// If there is one, the bodies are only shapes for it to place.
    pub layout: Option<Layout>,
    /// From the content's units and axes to the format's.
    pub conversion: Mat3,
    pub density: f64,
    pub looks: Looks,
}

impl<'a> Scene<'a> {
    /// The scene, and warnings of what `format` does not hold.
    pub fn new(
        export: Export,
        format: &Format,
        path: &Path,
        content: Content<'a>,
    ) -> Result<(Self, Vec<Warning>)> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let (name, holds) = (plain(export.name.as_deref().unwrap_or(&stem)), (format.holds)(&export));
        let (mut bodies, mut layout) = match Layout::of(&export, &holds, content)? {
            Some((shapes, layout)) => (shapes, Some(layout)),
            None => (bodies(&export, &holds, &name, content)?, None),
        };
        let mut conversion = Mat3::identity();
        if let Some(upward) = format.up {
            let rotation = export.up.map_or(Mat3::identity(), |up| turn_between(&up.into(), &upward.into()));
            let scale = export.units.map_or(1.0, Unit::meters);
            layout.iter_mut().for_each(|layout| layout.transform(&rotation, scale));
            let own = if layout.is_some() { Mat3::identity() } else { rotation };
            bodies.iter_mut().try_for_each(|body| body.transform(&own, scale))?;
            conversion = rotation * scale;
        }
        let meshes = bodies.iter().flat_map(|body| &body.meshes).map(|(_, mesh)| &**mesh);
        let looks = Looks::new(&export.materials, holds.materials, meshes);
        for (_, mesh) in bodies.iter_mut().flat_map(|body| &mut body.meshes) {
            if export.materials.lack_coordinates_on(mesh) {
                *mesh = Cow::Owned(mesh.with_planar_uvs());
            }
            looks.placed_on(mesh).into_iter().for_each(|placed| *mesh = Cow::Owned(placed));
        }
        let volume: f64 = bodies.iter().map(|body| body.mass.volume).sum();
        let density = export.mass.map_or(export.density, |mass| mass / volume);
        let scene =
            Self { export, path: path.into(), content, name, bodies, layout, conversion, density, looks };
        let warnings = losses::of(&scene, format, &holds);
        Ok((scene, warnings))
    }

    pub fn colliders(&self) -> impl Iterator<Item = &Collider<'a>> {
        self.bodies.iter().flat_map(|body| &body.colliders)
    }

    /// The name of each collider, and in a layout of each of its instances.
    pub fn hull_names(&self, holds: &Holds) -> Vec<String> {
        match &self.layout {
            Some(layout) => layout.placements.iter().flat_map(|own| self.names_in(own, holds)).collect(),
            None => self.colliders().map(|collider| collider.name.clone()).collect(),
        }
    }

    pub fn names_in(&self, Placement { name, shape, node, .. }: &Placement, holds: &Holds) -> Vec<String> {
        // Unreal finds a hull's owner by its exact name, which a GLB keeps.
        let owner = match (self.content, node) {
            (Content::Level(source, _), Some(node)) if holds.instances == Instances::Scaled => {
                &source.nodes()[*node].name
            }
            _ => name,
        };
        let named = |(at, own): (usize, &Collider)| {
            Collider::name(&self.export, holds, owner, &format!("{name}_"), at, ShapeKind::of(own.primitive))
        };
        self.bodies[*shape].colliders.iter().enumerate().map(named).collect()
    }

    pub fn meshes(&self) -> impl Iterator<Item = &Mesh> {
        self.bodies.iter().flat_map(|body| &body.meshes).map(|(_, mesh)| &**mesh)
    }

    pub fn inertial(&self, body: &Body) -> io::Result<Inertial> {
        Inertial::of(&body.mass, self.density)
    }

    pub fn inertial_of_mover(&self, mover: &Mover) -> io::Result<Inertial> {
        Inertial::of(&mover.mass, mover.density.unwrap_or(self.density))
    }
}

fn bodies<'a>(export: &Export, holds: &Holds, model: &str, content: Content<'a>) -> Result<Vec<Body<'a>>> {
    let empty = |name: &str, mass, is_centred| Body {
        name: name.into(),
        mass,
        is_centred,
        colliders: Vec::new(),
        meshes: Vec::new(),
    };
    let add = |body: &mut Body<'a>, owner: &str, prefix: &str, mesh: Option<&'a Mesh>, shapes: Shapes<'a>| {
        let named = |(index, shape)| Collider::new(export, holds, owner, prefix, index, shape);
        body.colliders.extend(shapes.iter().enumerate().map(named));
        body.meshes.extend(mesh.map(|mesh| (owner.into(), Cow::Borrowed(mesh))));
    };
    let of_pieces = |pieces: &'a [Piece], has_mesh: bool, has_hulls: bool| {
        let body = |(index, piece): (usize, &'a Piece)| {
            let name = format!("piece_{index}");
            let mut body = empty(&name, piece.mass_properties(), true);
            let shapes = Shapes::of_hulls(if has_hulls { piece.hulls() } else { &[] });
            add(&mut body, &name, &format!("{name}_"), has_mesh.then(|| piece.mesh()), shapes);
            body
        };
        pieces.iter().enumerate().map(body).collect()
    };
    Ok(match content {
        Content::Hulls(mesh, parts) => {
            let mut body = empty(model, parts.mass_properties(), false);
            add(&mut body, model, "", mesh.filter(|_| holds.mesh_with_hulls), parts.shapes());
            vec![body]
        }
        Content::Objects(objects) => {
            require(!objects.is_empty(), "objects", "there are none")?;
            let mass = MassProperties::sum(objects.iter().map(|(.., parts)| parts.mass_properties()));
            let (mut body, mut names) = (empty(model, mass, false), Names::default());
            for &(name, mesh, parts) in objects {
                let name = names.unique(&plain(name));
                add(
                    &mut body,
                    &name,
                    &format!("{name}_"),
                    holds.mesh_with_hulls.then_some(mesh),
                    parts.shapes(),
                );
            }
            vec![body]
        }
        Content::Pieces(pieces) => of_pieces(pieces, true, holds.hulls_with_pieces),
        Content::Colliders(pieces) => {
            require(pieces.iter().all(|piece| !piece.hulls().is_empty()), "pieces", "they have no hulls")?;
            of_pieces(pieces, holds.mesh_with_hulls && export.visual, true)
        }
        Content::Chunks(asset) => {
            let mut body = empty(model, asset.chunks()[0].mass, false);
            for (index, chunk) in asset.chunks().iter().enumerate() {
                body.meshes.push((format!("chunk_{index}"), Cow::Borrowed(&chunk.mesh)));
            }
            vec![body]
        }
        Content::Level(..) | Content::Ragdoll(..) => Vec::new(),
    })
}

impl<'a> Collider<'a> {
    pub fn new(
        export: &Export,
        holds: &Holds,
        owner: &str,
        prefix: &str,
        index: usize,
        (hull, primitive): (&'a Hull, Option<Primitive>),
    ) -> Self {
        let kind = ShapeKind::of(primitive);
        // Unreal takes a sphere's size from the box around its vertices, and a capsule's axis from its tips.
        let fine =
            primitive.filter(|_| export.unreal_prefix(kind).is_some()).and_then(|shape| shape.fine_hull());
        let name = Self::name(export, holds, owner, prefix, index, kind);
        Self { name, hull: fine.map_or(Cow::Borrowed(hull), Cow::Owned), primitive }
    }

    fn name(
        export: &Export,
        holds: &Holds,
        owner: &str,
        prefix: &str,
        index: usize,
        kind: ShapeKind,
    ) -> String {
        let is_native = holds.bodies || (kind != ShapeKind::Hull && holds.primitives.contains(&kind));
        match export.engine {
            Some(Engine::Unreal) => {
                format!("{}_{owner}_{index:02}", export.unreal_prefix(kind).unwrap_or("UCX"))
            }
            Some(Engine::Godot) if !is_native => format!("{prefix}{kind}_{index}-convcolonly"),
            _ => format!("{prefix}{kind}_{index}"),
        }
    }

    pub fn into_owned<'b>(self) -> Collider<'b> {
        Collider { name: self.name, hull: Cow::Owned(self.hull.into_owned()), primitive: self.primitive }
    }
}

impl Export {
    /// What starts the name of a mesh that Unreal takes for a primitive, if that is the engine.
    pub(super) fn unreal_prefix(&self, kind: ShapeKind) -> Option<&'static str> {
        let prefix = match kind {
            ShapeKind::Box => "UBX",
            ShapeKind::Sphere => "USP",
            ShapeKind::Capsule => "UCP",
            ShapeKind::Cylinder | ShapeKind::Hull => return None,
        };
        (self.engine == Some(Engine::Unreal)).then_some(prefix)
    }
}

/// What moves as one. All names in it are plain and unique.
pub(super) struct Body<'a> {
    pub name: String,
    pub mass: MassProperties,
    /// Whether its nodes in a GLB have their pivots at its centre of mass, as those of debris should.
    pub is_centred: bool,
    pub colliders: Vec<Collider<'a>>,
    pub meshes: Vec<(String, Cow<'a, Mesh>)>,
}

pub(super) struct Collider<'a> {
    pub name: String,
    /// What a format gets that lacks the primitive.
    pub hull: Cow<'a, Hull>,
    pub primitive: Option<Primitive>,
}

impl Body<'_> {
    /// Turns and scales the body about the origin.
    fn transform(&mut self, rotation: &Mat3, scale: f64) -> Result<()> {
        let linear = rotation * scale;
        if linear == Mat3::identity() {
            return Ok(());
        }
        for Collider { hull, primitive, .. } in &mut self.colliders {
            *primitive = primitive.map(|shape| shape.moved(rotation, scale, &Vec3::zeros()));
            *hull = Cow::Owned(Hull::clone(hull).mapped(|point| linear * point));
        }
        for (_, mesh) in &mut self.meshes {
            *mesh = Cow::Owned(Mesh::clone(mesh).transformed(&linear.to_homogeneous())?);
        }
        self.mass = self.mass.transformed(&linear, &Vec3::zeros());
        Ok(())
    }
}

/// `name`, starting with the model's, so that several models can share a scene.
pub(super) fn in_model(model: &str, name: &str) -> String {
    if name == model { name.into() } else { format!("{model}_{name}") }
}

/// The least turn that takes the direction `from` to `to`, which is the y or the z axis. It is exact
/// if `from` is an axis too.
pub(crate) fn turn_between(from: &Vec3, to: &Vec3) -> Mat3 {
    let from = from.normalize();
    let (cosine, across) = (from.dot(to), from.cross(to).cross_matrix());
    if cosine < -1.0 + 1e-9 {
        return Mat3::from_diagonal(&Vec3::new(1.0, -1.0, -1.0));
    }
    Mat3::identity() + across + across * across / (1.0 + cosine)
}
