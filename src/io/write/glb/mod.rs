//! Writes binary glTF: one node for each mesh and each hull.

mod buffer;
mod layout;
mod materials;
mod physics;
mod source;

use std::collections::BTreeMap;
use std::io::{self, Write};

use gltf::json::mesh::Primitive;
use gltf::json::scene::UnitQuaternion;
use gltf::json::{self, Index, Node};
use nalgebra::Isometry3;
use serde_json::{Value, json};

use self::buffer::Buffer;
use self::materials::MaterialList;
pub(super) use self::physics::BODY;
use super::format::{ContentKind, Format, Holds, Instances, MaterialSupport};
use super::scene::{Body, Collider, Scene};
use super::{Content, Export};
use crate::geometry::{Bounds, Vec3};
use crate::io::disk::Sidecars;
use crate::io::host::Host;
use crate::{Attribute, Engine, Mesh, ShapeKind};

pub(super) const FORMAT: Format = Format {
    name: "GLB",
    extensions: &["glb"],
    kinds: &[
        ContentKind::Hulls,
        ContentKind::Pieces,
        ContentKind::Colliders,
        ContentKind::Chunks,
        ContentKind::Level,
        ContentKind::Ragdoll,
    ],
    up: Some([0.0, 1.0, 0.0]),
    settings: &["mass", "visual", "physics", "static_body"],
    holds,
    write,
};

fn holds(export: &Export) -> Holds {
    let bodies = export.physics || export.static_body;
    let [is_godot, is_unreal] = [Engine::Godot, Engine::Unreal].map(|engine| export.engine == Some(engine));
    Holds {
        bodies,
        primitives: if bodies || is_godot { ShapeKind::ALL } else { &[] },
        // Unreal finds a hull's owner by name, among the meshes of the same file.
        mesh_with_hulls: export.visual || is_unreal,
        hulls_with_pieces: bodies || is_godot || is_unreal,
        attribute: |_, width| width <= 4,
        instances: Instances::Scaled,
        materials: MaterialSupport::Whole,
        ..Holds::HULLS_ONLY
    }
}

struct Document<'a> {
    buffer: Buffer,
    materials: MaterialList<'a>,
    /// Those of `OMI_physics_shape`.
    shapes: Vec<Value>,
}

fn write(scene: &Scene, out: &mut dyn Write, _: &mut Sidecars) -> io::Result<()> {
    if let (Some(layout), Content::Level(source, _) | Content::Ragdoll(source, _)) =
        (&scene.layout, scene.content)
    {
        return layout::added_to(source, layout, scene)?.write(out);
    }
    let mut document = Document::new(&scene.export.materials);
    let holds = holds(&scene.export);
    let mut tops = Vec::new();
    for body in &scene.bodies {
        let motion = holds.bodies.then(|| physics::Motion::of(scene, body)).transpose()?;
        let frame = motion.as_ref().map_or(Isometry3::identity(), |motion| motion.frame);
        let mut nodes = Vec::new();
        for (name, mesh) in &body.meshes {
            let origin = origin_for(&mesh.bounds(), body)?;
            let figures = json!({ "mass": body.mass.volume * scene.density, "volume": body.mass.volume });
            nodes.push(Node {
                mesh: Some(document.add_mesh(name, mesh, &origin)),
                extras: body.is_centred.then(|| serde_json::value::to_raw_value(&figures)).transpose()?,
                ..node(name, &frame.inv_mul(&origin.into()))
            });
        }
        for collider in &body.colliders {
            nodes.extend(document.add_collider(collider, body, &frame, &holds)?);
        }
        let root = &mut document.buffer.root;
        let nodes = nodes.into_iter().map(|node| root.push(node)).collect();
        match motion {
            Some(motion) => tops.push(root.push(motion.node(&format!("{}_body", body.name), nodes))),
            None => tops.extend(nodes),
        }
    }
    if tops.is_empty() {
        return Err(io::Error::other("a GLB must hold some geometry"));
    }
    document.finish(tops)?.write(out)
}

/// Where the origin goes of a node of `body` that fills `bounds`.
fn origin_for(bounds: &Bounds, body: &Body) -> io::Result<Vec3> {
    if bounds.min.amax().max(bounds.max.amax()) > f32::MAX.into() || bounds.diagonal() < 1e-30 {
        return Err(io::Error::other("the geometry is too large or too small for the `f32` of a GLB"));
    }
    // Readers keep a node's place in `f32`, so the vertices are measured from just such a point.
    Ok(if body.is_centred {
        Vec3::from(body.mass.center).cast::<f32>().cast()
    } else {
        bounds.origin_for_f32()
    })
}

fn node(name: &str, pose: &Isometry3<f64>) -> Node {
    let (translation, rotation) = (pose.translation.vector.cast::<f32>(), pose.rotation.coords.cast::<f32>());
    Node {
        name: Some(name.into()),
        translation: Some(translation.into()).filter(|own| *own != [0.0; 3]),
        rotation: (rotation.xyz() != nalgebra::Vector3::zeros()).then(|| UnitQuaternion(rotation.into())),
        ..Node::default()
    }
}

/// The triangles of each material slot.
fn by_slot(mesh: &Mesh) -> BTreeMap<Option<&u32>, Vec<u32>> {
    let mut by_slot = BTreeMap::<_, Vec<_>>::new();
    for index in 0..mesh.triangles().len() as u32 {
        by_slot.entry(mesh.materials().get(index as usize)).or_default().push(index);
    }
    by_slot
}

impl<'a> Document<'a> {
    fn new(materials: &'a crate::Materials) -> Self {
        Self { buffer: Buffer::default(), materials: MaterialList::new(materials), shapes: Vec::new() }
    }

    /// The nodes of a collider, in the `frame` of its body.
    fn add_collider(
        &mut self,
        Collider { name, hull, primitive }: &Collider,
        body: &Body,
        frame: &Isometry3<f64>,
        holds: &Holds,
    ) -> io::Result<Vec<Node>> {
        let origin = origin_for(&Bounds::of(&hull.points()), body)?;
        let (pose, primitive) =
            (frame.inv_mul(&origin.into()), primitive.filter(|_| !holds.primitives.is_empty()));
        // Hulls are drawn in a body only where there is nothing else to see.
        let is_drawn = if holds.bodies { body.meshes.is_empty() } else { primitive.is_none() };
        let mesh = (is_drawn || primitive.is_none()).then(|| {
            let material = Some(self.materials.of_hull(name));
            let faces = self.buffer.primitive(hull.vertices(), hull.triangles(), &[], &origin, material);
            self.push_mesh(name, vec![faces])
        });
        let shape = match primitive {
            Some(primitive) => Some(physics::shape_of(&primitive, frame)),
            None => holds.bodies.then(|| (json!({ "type": "convex", "convex": { "mesh": mesh } }), pose)),
        };
        let Some((shape, place)) = shape else { return Ok(vec![Node { mesh, ..node(name, &pose) }]) };
        self.shapes.push(shape);
        // Godot does not draw the mesh of a node that is a shape.
        let drawn = is_drawn.then(|| Node { mesh, ..node(&format!("{name}_visual"), &pose) });
        Ok([physics::collider(name, &place, self.shapes.len() - 1)].into_iter().chain(drawn).collect())
    }

    fn add_mesh(&mut self, name: &str, mesh: &Mesh, origin: &Vec3) -> Index<json::Mesh> {
        let primitive = |(slot, faces): (Option<&u32>, Vec<u32>)| {
            let material = match slot {
                Some(&slot) => Some(self.materials.of_slot(&mesh.material_names()[slot as usize])),
                // glTF's default material is a metal, which would dull the colours.
                None => mesh
                    .attributes()
                    .any(|(own, _)| *own == Attribute::Color)
                    .then(|| self.materials.of_slot("default")),
            };
            let part = mesh.part(faces);
            self.buffer.primitive(part.positions(), part.triangles(), &part.channels, origin, material)
        };
        let primitives = by_slot(mesh).into_iter().map(primitive).collect();
        self.push_mesh(name, primitives)
    }

    fn push_mesh(&mut self, name: &str, primitives: Vec<Primitive>) -> Index<json::Mesh> {
        let name = Some(name.into());
        self.buffer.root.push(json::Mesh { name, primitives, weights: None, extensions: None, extras: None })
    }

    fn finish(self, tops: Vec<Index<Node>>) -> io::Result<Host> {
        let Self { mut buffer, materials, shapes } = self;
        let lists = materials.finish(&mut buffer)?;
        let Buffer { mut root, bytes } = buffer;
        root.asset.generator = Some("hullsmith".into());
        root.scene = Some(root.push(json::Scene { nodes: tops, name: None, extensions: None, extras: None }));
        physics::declare(&mut root, shapes);
        let mut root = root.to_value()?;
        // The crate's types would drop what they do not know of the source's materials.
        lists
            .into_iter()
            .filter(|(_, list)| !list.is_empty())
            .for_each(|(key, list)| root[key] = list.into());
        Ok(Host { json: root, bytes })
    }
}
