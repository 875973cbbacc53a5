//! What a mesh's vertices and triangles carry besides their places.

use super::{Mesh, surface::compact};
use crate::Result;
use crate::error::require;

/// A kind of data that every vertex has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Attribute {
    /// Three numbers, kept at unit length.
    Normal,
    /// Four numbers: a direction, kept at unit length, and the sign of the bitangent.
    Tangent,
    /// Three or four numbers.
    Color,
    /// Two numbers, in the set of texture coordinates with this index.
    Uv(u32),
    /// Any numbers, under a name of the caller's.
    Custom(String),
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Channel {
    pub attribute: Attribute,
    pub width: usize,
    pub values: Vec<f32>,
}

impl Channel {
    pub fn at(&self, vertex: usize) -> &[f32] {
        &self.values[vertex * self.width..][..self.width]
    }

    pub fn emptied(&self) -> Self {
        Self { attribute: self.attribute.clone(), width: self.width, values: Vec::new() }
    }

    /// Adds a vertex that is `share` of the way between two values.
    pub fn push_between(&mut self, from: &[f32], to: &[f32], share: f32) {
        let first = self.values.len();
        self.values.extend(from.iter().zip(to).map(|(from, to)| from + (to - from) * share));
        if let (Attribute::Normal | Attribute::Tangent, [x, y, z, sign @ ..]) =
            (&self.attribute, &mut self.values[first..])
        {
            let length = (*x * *x + *y * *y + *z * *z).sqrt().max(f32::MIN_POSITIVE);
            [x, y, z].into_iter().for_each(|value| *value /= length);
            sign.iter_mut().for_each(|sign| *sign = sign.signum());
        }
    }
}

impl Mesh {
    /// The mesh with `attribute` set to `values`, one row for each vertex.
    ///
    /// # Errors
    ///
    /// If the rows are too few, too many or of the wrong length, or a value is not finite.
    pub fn with_attribute<const N: usize>(self, attribute: Attribute, values: &[[f32; N]]) -> Result<Self> {
        self.with_channel(Channel { attribute, width: N, values: values.as_flattened().to_vec() })
    }

    pub(crate) fn with_channel(mut self, channel: Channel) -> Result<Self> {
        let fits = match channel.attribute {
            Attribute::Normal => channel.width == 3,
            Attribute::Tangent => channel.width == 4,
            Attribute::Color => matches!(channel.width, 3 | 4),
            Attribute::Uv(_) => channel.width == 2,
            Attribute::Custom(_) => channel.width > 0,
        };
        require(fits, "attribute", "its rows have the wrong length")?;
        require(
            Some(channel.values.len()) == channel.width.checked_mul(self.positions.len()),
            "attribute",
            "it needs one row for each vertex",
        )?;
        require(
            channel.values.iter().all(|value| value.is_finite()),
            "attribute",
            "its values must be finite",
        )?;
        self.channels.retain(|old| old.attribute != channel.attribute);
        self.channels.push(channel);
        Ok(self)
    }

    /// The rows of `attribute`, if the mesh has it and they are `N` long.
    pub fn attribute<const N: usize>(&self, attribute: &Attribute) -> Option<&[[f32; N]]> {
        let channel =
            self.channels.iter().find(|channel| channel.attribute == *attribute && channel.width == N)?;
        Some(channel.values.as_chunks().0)
    }

    /// The attributes that the mesh has, each with the length of its rows.
    pub fn attributes(&self) -> impl Iterator<Item = (&Attribute, usize)> {
        self.channels.iter().map(|channel| (&channel.attribute, channel.width))
    }

    /// The mesh with material slots of these `names`, and the slot of each triangle.
    ///
    /// # Errors
    ///
    /// If there is not one slot for each triangle, or a slot has no name.
    pub fn with_materials(mut self, names: Vec<String>, slots: Vec<u32>) -> Result<Self> {
        require(
            slots.len() == self.triangles.len(),
            "materials",
            "there must be one slot for each triangle",
        )?;
        require(
            slots.iter().all(|&slot| (slot as usize) < names.len()),
            "materials",
            "every slot needs a name",
        )?;
        (self.material_names, self.materials) = (names.into(), slots);
        Ok(self)
    }

    /// The material slot of each triangle, or nothing if the mesh has no materials.
    pub fn materials(&self) -> &[u32] {
        &self.materials
    }

    /// The name of each material slot.
    pub fn material_names(&self) -> &[String] {
        &self.material_names
    }

    /// The slot called `name`, which is added if there is none.
    pub(crate) fn material_slot(&mut self, name: &str) -> u32 {
        if self.material_names.is_empty() {
            (self.material_names, self.materials) =
                (["default".to_owned()].into(), vec![0; self.triangles.len()]);
        }
        if !self.material_names.iter().any(|known| known == name) {
            self.material_names = self.material_names.iter().cloned().chain([name.to_owned()]).collect();
        }
        self.material_names.iter().position(|known| known == name).unwrap_or(0) as u32
    }

    /// A mesh of only these triangles.
    pub(crate) fn part(&self, triangles: impl IntoIterator<Item = u32>) -> Self {
        self.rebuilt(
            triangles.into_iter().map(|index| (self.triangles[index as usize], index)).collect(),
            &[],
        )
    }

    /// The first vertex alone, with its attributes and no triangle.
    pub(crate) fn first_vertex(&self) -> Self {
        Self { triangles: Vec::new(), materials: Vec::new(), ..self.rebuilt(vec![([0; 3], 0)], &[]) }
    }

    /// A mesh of `faces`, each with the triangle of this one that it is part of. Vertices past this
    /// mesh's own are `extra`: so far of the way from one of its vertices to another.
    pub(crate) fn rebuilt(&self, faces: Vec<([u32; 3], u32)>, extra: &[(u32, u32, f64)]) -> Self {
        let slots = faces.iter().map(|(_, source)| self.materials[*source as usize]);
        let materials = if self.materials.is_empty() { Vec::new() } else { slots.collect() };
        let mut triangles: Vec<[u32; 3]> = faces.into_iter().map(|(triangle, _)| triangle).collect();
        let used = compact(&mut triangles, self.positions.len() + extra.len());
        let between =
            |vertex: u32| (vertex as usize).checked_sub(self.positions.len()).map(|index| extra[index]);
        let position = |&vertex: &u32| match between(vertex) {
            Some((from, to, share)) => {
                (self.position(from) + (self.position(to) - self.position(from)) * share).into()
            }
            None => self.positions[vertex as usize],
        };
        let channel = |old: &Channel| {
            let mut new = old.emptied();
            for &vertex in &used {
                match between(vertex) {
                    Some((from, to, share)) => {
                        new.push_between(old.at(from as usize), old.at(to as usize), share as f32)
                    }
                    None => new.values.extend_from_slice(old.at(vertex as usize)),
                }
            }
            new
        };
        let (positions, channels) =
            (used.iter().map(position).collect(), self.channels.iter().map(channel).collect());
        Self { positions, triangles, channels, materials, material_names: self.material_names.clone() }
    }
}
