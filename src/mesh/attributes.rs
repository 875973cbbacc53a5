//! What a mesh's vertices and triangles carry besides their places.

use super::{Mesh, surface::compact};
use crate::Result;
use crate::error::require;
use crate::geometry::Vec3;

/// A kind of data that every vertex has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Attribute {
    /// Three numbers, kept at unit length.
    Normal,
    /// Four numbers: a direction, kept at unit length, and the sign of the bitangent.
    Tangent,
    /// Three or four numbers: red, green and blue in linear light, and opacity.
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
        self.normalise(first);
    }

    /// Restores the unit length of a direction in the last row, which starts at `first`.
    pub fn normalise(&mut self, first: usize) {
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

    /// No vertices and no triangles, but the same attributes and material slots.
    pub(crate) fn emptied(&self) -> Self {
        self.rebuilt(Vec::new(), &[])
    }

    /// The same vertices with other `faces`, each with the triangle whose material it has.
    pub(crate) fn with_faces(&self, faces: Vec<([u32; 3], u32)>) -> Self {
        let materials =
            faces.iter().filter_map(|(_, source)| self.materials.get(*source as usize)).copied().collect();
        Self {
            triangles: faces.into_iter().map(|(triangle, _)| triangle).collect(),
            materials,
            ..self.clone()
        }
    }

    /// A copy, which is renumbered only if it must be.
    pub(crate) fn without_unused_vertices(&self) -> Self {
        let mut is_used = vec![false; self.positions.len()];
        self.triangles.as_flattened().iter().for_each(|&vertex| is_used[vertex as usize] = true);
        if is_used.contains(&false) { self.part(0..self.triangles.len() as u32) } else { self.clone() }
    }

    pub(crate) fn with_last_material_named(mut self, name: &str) -> Self {
        if let Some((_, others)) = self.material_names.split_last() {
            self.material_names = others.iter().cloned().chain([name.to_owned()]).collect();
        }
        self
    }

    /// The same triangles in another frame, with no attributes or materials.
    pub(crate) fn bare(&self, map: impl Fn(&Vec3) -> Vec3) -> Self {
        Self {
            positions: self.points().map(|point| map(&point).into()).collect(),
            triangles: self.triangles.clone(),
            channels: Vec::new(),
            materials: Vec::new(),
            material_names: [].into(),
            sources: self.sources.clone(),
        }
    }

    /// Adds a vertex whose attributes are a weighted sum of those of others, and returns it.
    pub(crate) fn push_blend<const N: usize>(&mut self, position: Vec3, weights: [(u32, f64); N]) -> u32 {
        for channel in &mut self.channels {
            let first = channel.values.len();
            for column in 0..channel.width {
                let term =
                    |&(vertex, weight): &(u32, f64)| f64::from(channel.at(vertex as usize)[column]) * weight;
                channel.values.push(weights.iter().map(term).sum::<f64>() as f32);
            }
            channel.normalise(first);
        }
        self.positions.push(position.into());
        self.positions.len() as u32 - 1
    }

    /// Adds another part of the same mesh. Either may have gained material slots since they parted.
    pub(crate) fn append(&mut self, other: &Self) {
        let (first, triangles) = (self.positions.len() as u32, self.triangles.len());
        self.positions.extend_from_slice(&other.positions);
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|vertex| first + vertex)));
        for (ours, theirs) in self.channels.iter_mut().zip(&other.channels) {
            ours.values.extend_from_slice(&theirs.values);
        }
        if other.material_names.len() > self.material_names.len() {
            self.material_names = other.material_names.clone();
        }
        if !self.material_names.is_empty() {
            self.materials.resize(triangles, 0);
            self.materials.extend_from_slice(&other.materials);
            self.materials.resize(self.triangles.len(), 0);
        }
    }

    /// The mesh without the material slot called `name`, which must be the last, and its triangles.
    pub(crate) fn without_material(self, name: &str) -> Self {
        let Some((_, others)) = self.material_names.split_last().filter(|(last, _)| *last == name) else {
            return self;
        };
        let kept = (0..).zip(&self.materials).filter(|(_, slot)| (**slot as usize) < others.len());
        let mut mesh = self.part(kept.map(|(index, _)| index));
        mesh.material_names = others.into();
        if others == ["default"] {
            (mesh.material_names, mesh.materials) = ([].into(), Vec::new());
        }
        mesh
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
        Self {
            positions,
            triangles,
            channels,
            materials,
            material_names: self.material_names.clone(),
            sources: self.sources.clone(),
        }
    }
}
