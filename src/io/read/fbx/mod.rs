//! FBX, binary and text: the polygons of the visible nodes, as they stand with no animation.
//!
//! The scene is converted to glTF's frame: metres, right-handed, with y up.

pub(super) mod graph;
pub(super) mod materials;
mod polygons;

use std::collections::btree_map::{BTreeMap, Entry};

use nalgebra::Matrix4;
use ufbx::{AllocatorOpts, ElementType, ErrorType, LoadOpts, Node, Scene, SceneRoot};

use super::builder::{Budget, Builder};
use super::looks::slot_names;
use crate::io::fault::Fault;
use crate::io::text::quoted;

/// Arrays are compressed, so parsing may take this much memory, and this much more for each byte of the file.
const BASE_MEMORY: usize = 256 << 20;
const MEMORY_PER_BYTE: usize = 100;

pub(super) fn read(bytes: &[u8]) -> Result<Builder, Fault> {
    let scene =
        parse(bytes, LoadOpts { ignore_embedded: true, ignore_animation: true, ..LoadOpts::default() })?;
    let shown = visible_nodes(&scene)?;
    let shown = shown.iter().filter_map(|node| Some((node, node.mesh.as_deref()?)));
    let mut budget = Budget::default();
    for (_, mesh) in shown.clone() {
        budget.spend(mesh.num_indices.max(3 * mesh.num_triangles).max(mesh.num_vertices))?;
    }

    let names = material_names(&scene);
    let (mut builder, mut meshes) = (Builder::default(), BTreeMap::new());
    for (node, mesh) in shown {
        let patches = match meshes.entry(mesh.element.typed_id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(polygons::by_material(mesh, node, polygons::Skinning::Applied)?),
        };
        // A skin's joints place it, and not its node.
        let is_skinned = !mesh.skin_deformers.is_empty();
        let transform = if is_skinned { Matrix4::identity() } else { matrix(&node.geometry_to_world) };
        builder.start_object(&node.element.name);
        for (&slot, (patch, _)) in &*patches {
            use_material(&mut builder, node, slot, &names);
            builder.add_instance(patch, &transform);
        }
    }
    Ok(builder)
}

/// `skipping` says which content is not needed. No other file is opened.
fn parse(bytes: &[u8], skipping: LoadOpts) -> Result<SceneRoot, Fault> {
    let memory_limit = bytes.len().saturating_mul(MEMORY_PER_BYTE).saturating_add(BASE_MEMORY);
    let options = LoadOpts {
        temp_allocator: AllocatorOpts { memory_limit, ..AllocatorOpts::default() },
        result_allocator: AllocatorOpts { memory_limit, ..AllocatorOpts::default() },
        file_format: ufbx::FileFormat::Fbx,
        skip_mesh_parts: true,
        // By default a bad index is clamped, which would quietly change the shape.
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        ..skipping
    };
    ufbx::load_memory(bytes, options).map_err(|error| {
        Fault::new(match error.type_ {
            ErrorType::MemoryLimit => {
                format!("it unpacks to over {} MiB, the limit for its size", memory_limit >> 20)
            }
            ErrorType::Unknown => "bad FBX: the file is damaged, or is in another format".into(),
            _ => format!("bad FBX: {}", error.description.to_lowercase()),
        })
    })
}

/// The nodes that show, each before its children. Of a group's levels of detail, that is the finest.
fn visible_nodes(scene: &Scene) -> Result<Vec<&Node>, Fault> {
    let (mut waiting, mut shown) = (vec![&*scene.root_node], Vec::new());
    while let Some(node) = waiting.pop() {
        if matches!(node.attrib_type, ElementType::NurbsSurface | ElementType::NurbsTrimSurface) {
            let name = quoted(&node.element.name);
            return Err(Fault::new(format!("{name} is a NURBS surface, which is not read; export polygons")));
        }
        let children = node.children.iter().map(|child| &**child);
        if node.attrib_type == ElementType::LodGroup {
            // The group itself picks a level to show, whatever their own visibility says.
            waiting.extend(children.take(1));
        } else {
            waiting.extend(children.filter(|child| child.visible).rev());
        }
        shown.push(node);
    }
    Ok(shown)
}

/// The last of the `names` stands for no material.
fn use_material(builder: &mut Builder, node: &Node, slot: u32, names: &[String]) {
    if names.len() > 1 {
        let index = node.materials.get(slot as usize).map(|own| own.element.typed_id as usize);
        builder.use_material(&names[index.unwrap_or(names.len() - 1)]);
    }
}

fn material_names(scene: &Scene) -> Vec<String> {
    slot_names(scene.materials.iter().map(|own| Some(&*own.element.name).filter(|name| !name.is_empty())))
}

fn matrix(affine: &ufbx::Matrix) -> Matrix4<f64> {
    let ufbx::Matrix { m00, m01, m02, m03, m10, m11, m12, m13, m20, m21, m22, m23 } = *affine;
    Matrix4::new(m00, m01, m02, m03, m10, m11, m12, m13, m20, m21, m22, m23, 0.0, 0.0, 0.0, 1.0)
}
