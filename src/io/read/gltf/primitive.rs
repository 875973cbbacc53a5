//! One primitive of a glTF mesh: morphed, then skinned or moved by its node.

use gltf::json::mesh::{Mode, MorphTarget, Semantic};
use gltf::json::{Accessor, Index, validation::Checked::Valid};
use nalgebra::Matrix4;

use super::accessor::Accessors;
use super::document::Primitive;
use crate::Attribute;
use crate::geometry::{Mat3, Vec3, unit};
use crate::io::fault::Fault;
use crate::io::read::builder::Builder;
use crate::mesh::check_count;
use crate::scene::graph::Skin;

/// How a node shows its mesh.
pub(super) struct Pose<'a> {
    /// The weight of each morph target.
    pub weights: &'a [f32],
    pub transform: Matrix4<f64>,
    /// The transform of each joint. If there are any, they take the place of the node's.
    pub joints: &'a [Matrix4<f64>],
}

/// The morph targets that have a weight.
pub(super) fn active_targets<'a>(
    primitive: &'a Primitive,
    weights: &'a [f32],
) -> impl Iterator<Item = (&'a MorphTarget, f64)> {
    let weighted = primitive.targets.iter().flatten().zip(weights.iter().copied().map(f64::from));
    weighted.filter(|(_, weight)| *weight != 0.0)
}

/// The accessors of each set of four joints, and of their weights.
pub(super) fn joint_sets(primitive: &Primitive) -> impl Iterator<Item = [Index<Accessor>; 2]> {
    (0..).map_while(|set| {
        Some([attribute(primitive, Semantic::Joints(set))?, attribute(primitive, Semantic::Weights(set))?])
    })
}

fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Valid(semantic)).copied()
}

struct Transform {
    matrix: Matrix4<f64>,
    for_normals: Mat3,
    is_mirror: bool,
}

impl Transform {
    fn new(matrix: Matrix4<f64>) -> Self {
        let linear = matrix.fixed_view::<3, 3>(0, 0).into_owned();
        let for_normals = linear.try_inverse().unwrap_or(linear).transpose();
        Self { matrix, for_normals, is_mirror: linear.determinant() < 0.0 }
    }
}

struct Reader<'a, 'file> {
    accessors: Accessors<'a, 'file>,
    primitive: &'a Primitive,
    weights: &'a [f32],
    vertices: usize,
    /// One for all the vertices, or one for each.
    transforms: Vec<Transform>,
}

pub(super) fn add(
    builder: &mut Builder,
    accessors: Accessors,
    primitive: &Primitive,
    pose: &Pose,
) -> Result<(), Fault> {
    let (Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)), Some(positions)) =
        (primitive.mode, attribute(primitive, Semantic::Positions))
    else {
        return Ok(());
    };
    let positions = accessors.read::<3>(positions)?;
    let vertices = positions.len();
    check_count("vertices", builder.positions.len() + vertices)?;
    let transforms = if pose.joints.is_empty() || joint_sets(primitive).next().is_none() {
        vec![Transform::new(pose.transform)]
    } else {
        skinned(accessors, primitive, pose.joints, vertices)?
    };
    let reader = Reader { accessors, primitive, weights: pose.weights, vertices, transforms };

    let first = builder.positions.len();
    for (vertex, point) in reader.morphed(positions, |target| target.positions)?.into_iter().enumerate() {
        builder.positions.push(reader.transform(vertex).matrix.transform_point(&point.into()).into());
    }
    reader.add_attributes(builder, first)?;
    // Draco gives separate triangles, whatever they were before.
    reader.add_triangles(
        builder,
        first,
        if accessors.decompressed.is_some() { Mode::Triangles } else { mode },
    )
}

/// For each vertex, its joints out of `count`, with weights that add up to one.
pub(super) fn influences(
    accessors: Accessors,
    primitive: &Primitive,
    count: usize,
    vertices: usize,
) -> Result<Vec<Vec<(u32, f64)>>, Fault> {
    let mut all = vec![Vec::new(); vertices];
    for [indices, weights] in joint_sets(primitive) {
        let indices = accessors.read_exactly::<4>(indices, vertices)?;
        let weights = accessors.read_exactly::<4>(weights, vertices)?;
        let influences = indices.as_flattened().iter().zip(weights.as_flattened()).enumerate();
        for (at, (&index, &weight)) in influences.filter(|(_, (_, weight))| **weight > 0.0) {
            if index as usize >= count {
                return Err(Fault::new(format!(
                    "a vertex uses joint {index}, but its skin has only {count}"
                )));
            }
            all[at / 4].push((index as u32, weight));
        }
    }
    Ok(all.into_iter().map(|own| Skin::normalised(own, 0)).collect())
}

/// Each vertex's blend of its joints.
fn skinned(
    accessors: Accessors,
    primitive: &Primitive,
    joints: &[Matrix4<f64>],
    vertices: usize,
) -> Result<Vec<Transform>, Fault> {
    let blend =
        |own: Vec<(u32, f64)>| own.into_iter().map(|(joint, weight)| joints[joint as usize] * weight).sum();
    Ok(influences(accessors, primitive, joints.len(), vertices)?
        .into_iter()
        .map(blend)
        .map(Transform::new)
        .collect())
}

impl Reader<'_, '_> {
    fn transform(&self, vertex: usize) -> &Transform {
        self.transforms.get(vertex).unwrap_or(&self.transforms[0])
    }

    /// `rows`, moved by the accessor that `pick` takes from each morph target.
    fn morphed<const N: usize>(
        &self,
        mut rows: Vec<[f64; N]>,
        pick: fn(&MorphTarget) -> Option<Index<Accessor>>,
    ) -> Result<Vec<[f64; N]>, Fault> {
        for (target, weight) in active_targets(self.primitive, self.weights) {
            let Some(accessor) = pick(target) else { continue };
            for (row, shift) in
                rows.iter_mut().zip(self.accessors.read_exactly::<3>(accessor, self.vertices)?)
            {
                row.iter_mut().zip(shift).for_each(|(value, shift)| *value += weight * shift);
            }
        }
        Ok(rows)
    }

    fn add_attributes(&self, builder: &mut Builder, first: usize) -> Result<(), Fault> {
        let Self { accessors, vertices, .. } = *self;
        for (semantic, &accessor) in &self.primitive.attributes {
            match semantic {
                Valid(Semantic::Normals) => {
                    builder.set_rows(&Attribute::Normal, first, &self.normals(accessor)?)
                }
                Valid(Semantic::Tangents) => {
                    builder.set_rows(&Attribute::Tangent, first, &self.tangents(accessor)?)
                }
                Valid(Semantic::TexCoords(set @ ..8)) => builder.set_rows(
                    &Attribute::Uv(*set),
                    first,
                    &accessors.read_up_to::<2>(accessor, vertices)?,
                ),
                Valid(Semantic::Colors(0)) => builder.set_rows(
                    &Attribute::Color,
                    first,
                    &accessors.read_up_to::<4>(accessor, vertices)?,
                ),
                _ => {}
            }
        }
        Ok(())
    }

    fn normals(&self, accessor: Index<Accessor>) -> Result<Vec<[f64; 3]>, Fault> {
        let mut rows =
            self.morphed(self.accessors.read_up_to(accessor, self.vertices)?, |target| target.normals)?;
        for (vertex, normal) in rows.iter_mut().enumerate() {
            *normal = unit(self.transform(vertex).for_normals * Vec3::from(*normal)).into();
        }
        Ok(rows)
    }

    fn tangents(&self, accessor: Index<Accessor>) -> Result<Vec<[f64; 4]>, Fault> {
        let mut rows =
            self.morphed(self.accessors.read_up_to(accessor, self.vertices)?, |target| target.tangents)?;
        for (vertex, tangent) in rows.iter_mut().enumerate() {
            let ([x, y, z, sign], transform) = (*tangent, self.transform(vertex));
            let direction = unit(transform.matrix.transform_vector(&Vec3::new(x, y, z)));
            *tangent = direction.push(if transform.is_mirror { -sign } else { sign }).into();
        }
        Ok(rows)
    }

    fn add_triangles(&self, builder: &mut Builder, first: usize, mode: Mode) -> Result<(), Fault> {
        let faces = self.accessors.decompressed.map(|own| &own.faces);
        let indices: Vec<usize> = match (faces, self.primitive.indices) {
            (Some(faces), _) => faces.as_flattened().iter().map(|&index| index as usize).collect(),
            (None, Some(indices)) => {
                self.accessors.read::<1>(indices)?.into_iter().map(|[index]| index as usize).collect()
            }
            (None, None) => (0..self.vertices).collect(),
        };
        if let Some(index) = indices.iter().find(|&&index| index >= self.vertices) {
            return Err(Fault::new(format!(
                "a primitive uses vertex {index}, but has only {}",
                self.vertices
            )));
        }
        let count = if mode == Mode::Triangles { indices.len() / 3 } else { indices.len().saturating_sub(2) };
        for at in 0..count {
            let corners = match mode {
                Mode::TriangleStrip => [at, at + 1 + at % 2, at + 2 - at % 2],
                Mode::TriangleFan => [at + 1, at + 2, 0],
                _ => [3 * at, 3 * at + 1, 3 * at + 2],
            };
            let [a, b, c] = corners.map(|corner| (first + indices[corner]) as u32);
            let is_mirrored = self.transform(indices[corners[0]]).is_mirror;
            builder.polygon(&if is_mirrored { [a, c, b] } else { [a, b, c] })?;
        }
        Ok(())
    }
}
