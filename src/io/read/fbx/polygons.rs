//! The polygons of one FBX mesh: morphed, and skinned if it has a skin.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use ufbx::{Matrix, Mesh, Node};

use crate::Attribute;
use crate::io::fault::Fault;
use crate::io::read::builder::Builder;
use crate::io::read::looks::linear_color;
use crate::io::text::quoted;
use crate::mesh::is_coordinate;

const MOST_UV_SETS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Skinning {
    Applied,
    /// The mesh stays as it was bound.
    Left,
}

/// Polygons, and the mesh's vertex that each of theirs is.
type Patch = (Builder, Vec<u32>);

/// The polygons of each of the mesh's material slots. `node` is one that shows it.
pub(super) fn by_material(
    mesh: &Mesh,
    node: &Node,
    skinning: Skinning,
) -> Result<BTreeMap<u32, Patch>, Fault> {
    let posed = Posed::new(mesh, node, skinning);
    let mut patches = BTreeMap::<u32, (Patch, FxHashMap<Vec<u64>, u32>)>::new();
    for (index, face) in mesh.faces.iter().enumerate() {
        if face.num_indices < 3 || mesh.face_hole.get(index) == Some(&true) {
            continue;
        }
        let ((patch, sources), vertices) =
            patches.entry(mesh.face_material.get(index).copied().unwrap_or(0)).or_default();
        let (first, mut ring) = (face.index_begin as usize, Vec::new());
        for corner in first..first + face.num_indices as usize {
            let Some(corner) = posed.corner(corner) else {
                let name = quoted(&node.element.name);
                return Err(Fault::new(format!(
                    "face {index} of {name} uses a vertex that is missing or not finite"
                )));
            };
            ring.push(match vertices.entry(corner.key()) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    sources.push(corner.vertex);
                    *new.insert(corner.add_to(patch))
                }
            });
        }
        let joints = mesh.vertex_indices.get(first).and_then(|&vertex| posed.joints.get(vertex as usize));
        if joints.is_some_and(|blend| ufbx::matrix_determinant(blend) < 0.0) {
            ring.reverse();
        }
        patch.polygon(&ring)?;
    }
    Ok(patches.into_iter().map(|(slot, (patch, _))| (slot, patch)).collect())
}

struct Posed<'a> {
    mesh: &'a Mesh,
    morphed: Vec<ufbx::Vec3>,
    /// Each vertex's blend of its joints, if there is a skin.
    joints: Vec<Matrix>,
}

impl<'a> Posed<'a> {
    fn new(mesh: &'a Mesh, node: &Node, skinning: Skinning) -> Self {
        let mut morphed = mesh.vertices.to_vec();
        for blend in &mesh.blend_deformers {
            ufbx::add_blend_vertex_offsets(blend, &mut morphed, 1.0);
        }
        let joints = mesh.skin_deformers.first().filter(|_| skinning == Skinning::Applied).map_or(
            Vec::new(),
            |skin| {
                let blend = |vertex| match vertex < skin.vertices.len() {
                    true => ufbx::get_skin_vertex_matrix(skin, vertex, &node.geometry_to_world),
                    false => node.geometry_to_world,
                };
                (0..morphed.len()).map(blend).collect()
            },
        );
        Self { mesh, morphed, joints }
    }

    /// Nothing if it has no position. A bad normal or texture coordinate is no reason to refuse the shape.
    fn corner(&self, corner: usize) -> Option<Corner> {
        let Mesh { vertex_indices, vertex_normal: normals, vertex_color: colors, uv_sets, .. } = self.mesh;
        let vertex = *vertex_indices.get(corner)?;
        let mut position = *self.morphed.get(vertex as usize)?;
        let mut normal = value(&normals.values, &normals.indices, corner);
        if let Some(blend) = self.joints.get(vertex as usize) {
            position = ufbx::transform_position(blend, position);
            normal = normal.map(|normal| ufbx::transform_direction(&ufbx::matrix_for_normals(blend), normal));
        }
        let uvs = uv_sets.iter().take(MOST_UV_SETS).map(|set| &set.vertex_uv);
        let uvs = uvs.map(|set| value(&set.values, &set.indices, corner).unwrap_or_default());
        let position = [position.x, position.y, position.z];
        position.into_iter().all(is_coordinate).then(|| Corner {
            vertex,
            position,
            normal: normal.map(|own| [own.x, own.y, own.z]),
            color: value(&colors.values, &colors.indices, corner).map(|own| [own.x, own.y, own.z, own.w]),
            uvs: uvs.map(|uv| [uv.x, 1.0 - uv.y]).collect(),
        })
    }
}

fn value<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
    values.get(*indices.get(corner)? as usize).copied()
}

struct Corner {
    vertex: u32,
    position: [f64; 3],
    normal: Option<[f64; 3]>,
    color: Option<[f64; 4]>,
    uvs: Vec<[f64; 2]>,
}

impl Corner {
    /// Files repeat a normal for each corner, so it is the values that tell which corners are one vertex.
    fn key(&self) -> Vec<u64> {
        let values =
            self.normal.iter().flatten().chain(self.color.iter().flatten()).chain(self.uvs.as_flattened());
        values.map(|value| value.to_bits()).chain([self.vertex.into()]).collect()
    }

    /// Returns its index.
    fn add_to(&self, patch: &mut Builder) -> u32 {
        let index = patch.positions.len();
        patch.positions.push(self.position);
        self.normal.inspect(|&normal| patch.set_rows(&Attribute::Normal, index, &[normal]));
        self.color.inspect(|&color| patch.set_rows(&Attribute::Color, index, &[linear_color(color)]));
        (0..).zip(&self.uvs).for_each(|(set, &uv)| patch.set_rows(&Attribute::Uv(set), index, &[uv]));
        index as u32
    }
}
