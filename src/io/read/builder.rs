//! Collects what a reader finds, and triangulates its polygons.

use std::ops::Range;

use nalgebra::Matrix4;
use rustc_hash::FxHashMap;

use super::polygon::triangulate;
use crate::geometry::{DisjointSets, Vec3, unit};
use crate::io::fault::Fault;
use crate::io::normals;
use crate::mesh::{Channel, check_count};
use crate::{Attribute, Hull, Mesh};

/// Ear clipping can take quadratic time, so a polygon's size is limited.
pub(super) const MAX_CORNERS: usize = 100_000;

/// The most indices, or vertices where they are more, in a scene with its instances: 20 million triangles.
const MOST_CORNERS: u64 = 60_000_000;

/// The corners that each step counts as besides, as even an empty node takes time and a name.
const STEP_COST: u64 = 64;

/// The corners of a scene so far. A small file can show one mesh a great many times.
#[derive(Default)]
pub(super) struct Budget(u64);

impl Budget {
    /// Counts one step that gives this many `corners`.
    pub fn spend(&mut self, corners: usize) -> Result<(), Fault> {
        self.add(corners as u64 + STEP_COST)
    }

    pub fn add(&mut self, corners: u64) -> Result<(), Fault> {
        self.0 = self.0.saturating_add(corners);
        if self.0 > MOST_CORNERS {
            return Err(Fault::new(format!("the scene has over {MOST_CORNERS} corners, with its instances")));
        }
        Ok(())
    }
}

/// Each instance copies its name, so a name's length is limited too.
const MAX_NAME: usize = 256;

/// A named run of triangles, which lasts until the next object starts.
pub(super) struct Object {
    pub name: String,
    pub first_triangle: usize,
}

#[derive(Default)]
pub(super) struct Builder {
    pub positions: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub objects: Vec<Object>,
    /// OBJ's groups. Runs with one name are one group.
    pub groups: Vec<Object>,
    pub channels: Vec<Channel>,
    /// Each material's slot, by name, and the triangle from which each slot in turn is used.
    pub slots: FxHashMap<String, u32>,
    pub slot_changes: Vec<(usize, u32)>,
}

impl Builder {
    pub fn start_object(&mut self, name: &str) {
        self.objects.push(Object {
            name: name.chars().take(MAX_NAME).collect(),
            first_triangle: self.triangles.len(),
        });
    }

    pub fn start_group(&mut self, name: String) {
        self.groups.push(Object { name, first_triangle: self.triangles.len() });
    }

    pub fn use_material(&mut self, name: &str) {
        if self.slot_changes.is_empty() && !self.triangles.is_empty() {
            self.slots.insert("default".into(), 0);
        }
        let unused = self.slots.len() as u32;
        self.slot_changes.push((self.triangles.len(), *self.slots.entry(name.to_owned()).or_insert(unused)));
    }

    /// Sets `attribute` from the vertex `first` on. Vertices that never get it are white or zero.
    pub fn set_rows<const N: usize>(&mut self, attribute: &Attribute, first: usize, rows: &[[f64; N]]) {
        let values = rows.as_flattened().iter().map(|&value| value as f32);
        self.values_before(attribute, N, first)
            .extend(values.map(|value| if value.is_finite() { value } else { 0.0 }));
    }

    /// The values of `attribute`, cut or filled up so that those of `vertex` come next.
    fn values_before(&mut self, attribute: &Attribute, width: usize, vertex: usize) -> &mut Vec<f32> {
        let index =
            self.channels.iter().position(|channel| channel.attribute == *attribute).unwrap_or_else(|| {
                self.channels.push(Channel { attribute: attribute.clone(), width, values: Vec::new() });
                self.channels.len() - 1
            });
        let values = &mut self.channels[index].values;
        values.resize(vertex * width, blank(attribute));
        values
    }

    /// What a copy of it counts as against a [`Budget`].
    pub fn corners(&self) -> usize {
        self.positions.len().max(3 * self.triangles.len())
    }

    /// Adds a copy of the vertices and triangles of `part`. A mirrored copy still faces outward.
    pub fn add_instance(&mut self, part: &Self, transform: &Matrix4<f64>) {
        let (first, linear) = (self.positions.len(), transform.fixed_view::<3, 3>(0, 0).into_owned());
        let moved = |&position: &[f64; 3]| <[f64; 3]>::from(transform.transform_point(&position.into()));
        self.positions.extend(part.positions.iter().map(moved));
        let is_mirror = linear.determinant() < 0.0;
        for triangle in &part.triangles {
            let [a, b, c] = triangle.map(|corner| first as u32 + corner);
            self.triangles.push(if is_mirror { [a, c, b] } else { [a, b, c] });
        }
        let for_normals = linear.try_inverse().unwrap_or(linear).transpose();
        let turned =
            |normal: &[f32; 3]| <[f64; 3]>::from(unit(for_normals * Vec3::from(normal.map(f64::from))));
        for Channel { attribute, width, values } in &part.channels {
            if *attribute == Attribute::Normal {
                self.set_rows(attribute, first, &values.as_chunks().0.iter().map(turned).collect::<Vec<_>>());
            } else {
                self.values_before(attribute, *width, first).extend(values);
            }
        }
    }

    pub fn has_a_shape(&self) -> bool {
        let corners = |triangle: &[u32; 3]| triangle.map(|vertex| self.positions[vertex as usize]);
        self.triangles.iter().map(corners).any(|[a, b, c]| a != b && b != c && c != a)
    }

    pub fn into_mesh(self) -> Result<Mesh, Fault> {
        let (vertices, triangles) = (self.positions.len(), self.triangles.len());
        let mut mesh = Mesh::from_parts(self.positions, self.triangles)?;
        for mut channel in self.channels {
            channel.values.resize(vertices * channel.width, blank(&channel.attribute));
            mesh = mesh.with_channel(channel)?;
        }
        normals::fill_missing(&mut mesh);
        if self.slots.is_empty() {
            return Ok(mesh);
        }
        let (mut names, mut slots, mut current) = (vec![String::new(); self.slots.len()], Vec::new(), 0);
        self.slots.into_iter().for_each(|(name, slot)| names[slot as usize] = name);
        for (first, slot) in self.slot_changes.into_iter().chain([(triangles, 0)]) {
            slots.resize(first, std::mem::replace(&mut current, slot));
        }
        Ok(mesh.with_materials(names, slots)?)
    }

    /// Adds a polygon, which may be concave. One with under three corners has no area and is skipped.
    pub fn polygon(&mut self, ring: &[u32]) -> Result<(), Fault> {
        self.rings(ring, &[])
    }

    pub fn polygon_with_holes(&mut self, mut outline: Vec<u32>, holes: &[Vec<u32>]) -> Result<(), Fault> {
        let mut starts = Vec::new();
        for hole in holes.iter().filter(|hole| hole.len() >= 3) {
            starts.push(outline.len());
            outline.extend(hole);
        }
        self.rings(&outline, &starts)
    }

    /// `ring` holds the outline, and then a hole from each index in `holes`.
    fn rings(&mut self, ring: &[u32], holes: &[usize]) -> Result<(), Fault> {
        if let Some(index) = ring.iter().find(|&&index| index as usize >= self.positions.len()) {
            return Err(Fault::new(format!(
                "a face uses vertex {index}, but there are only {} vertices",
                self.positions.len()
            )));
        }
        if ring.len() > MAX_CORNERS {
            return Err(Fault::new(format!(
                "a face has {} corners, over the limit of {MAX_CORNERS}",
                ring.len()
            )));
        }
        check_count("triangles", self.triangles.len() + 2 * ring.len())?;
        match ring[..holes.first().copied().unwrap_or(ring.len())] {
            [] | [_] | [_, _] => {}
            [a, b, c] if holes.is_empty() => self.triangles.push([a, b, c]),
            _ => {
                let origin = Vec3::from(self.positions[ring[0] as usize]);
                let points: Vec<Vec3> =
                    ring.iter().map(|&index| Vec3::from(self.positions[index as usize]) - origin).collect();
                self.triangles.extend(
                    triangulate(&points, holes)
                        .into_iter()
                        .map(|triangle| triangle.map(|corner| ring[corner])),
                );
            }
        }
        Ok(())
    }

    /// The name and the triangles of each run that has any.
    fn runs(&self, runs: &[Object]) -> Vec<(String, Range<usize>)> {
        let starts = [("", 0)].into_iter().chain(runs.iter().map(|run| (&*run.name, run.first_triangle)));
        let ends = starts.clone().skip(1).map(|(_, start)| start).chain([self.triangles.len()]);
        let runs = starts.zip(ends).filter(|((_, start), end)| start < end);
        runs.map(|((name, start), end)| (name.to_owned(), start..end)).collect()
    }

    /// Each object that has a shape, or each group if there is but one object.
    pub fn into_objects(self) -> Result<Vec<(String, Mesh)>, Fault> {
        let (objects, groups) = (self.runs(&self.objects), self.runs(&self.groups));
        let by_group = objects.len() == 1 && groups.len() > 1;
        let (mut joined, mut places) = (Vec::<(String, Vec<u32>)>::new(), FxHashMap::default());
        for (name, run) in if by_group { groups } else { objects } {
            let place =
                if by_group { *places.entry(name.clone()).or_insert(joined.len()) } else { joined.len() };
            joined.extend((place == joined.len()).then(|| (name, Vec::new())));
            joined[place].1.extend(run.map(|triangle| triangle as u32));
        }
        let whole = self.into_mesh()?;
        let objects = joined.into_iter().map(|(name, triangles)| (name, whole.part(triangles)));
        Ok(objects.filter(|(_, mesh)| mesh.has_a_triangle()).collect())
    }

    pub fn into_hulls(self) -> Result<Vec<Hull>, Fault> {
        let whole = Mesh::new(&self.positions, &self.triangles)?;
        let mut groups: Vec<Vec<[u32; 3]>> =
            self.runs(&self.objects).into_iter().map(|(_, run)| self.triangles[run].to_vec()).collect();
        if groups.len() == 1 {
            // Touching hulls would weld into one, so indices decide, unless no face shares any.
            let unshared = self.positions.len() == 3 * self.triangles.len();
            let mut sets = DisjointSets::new(self.positions.len());
            self.triangles
                .iter()
                .flat_map(|&[a, b, c]| [[a, b], [a, c]])
                .for_each(|[a, b]| sets.join(a, if unshared { 0 } else { b }));
            let (labels, count) = sets.into_labels();
            groups = vec![Vec::new(); count];
            self.triangles
                .iter()
                .for_each(|triangle| groups[labels[triangle[0] as usize] as usize].push(*triangle));
        }
        let diagonal = whole.bounds().diagonal();
        let hull = |group: &Vec<[u32; 3]>| {
            let points: Vec<Vec3> =
                group.as_flattened().iter().map(|&vertex| whole.position(vertex)).collect();
            Hull::around_even_if_flat(&points, diagonal)
                .ok_or_else(|| Fault::new("an object has no convex hull"))
        };
        groups.iter().filter(|group| !group.is_empty()).map(hull).collect()
    }
}

fn blank(attribute: &Attribute) -> f32 {
    if *attribute == Attribute::Color { 1.0 } else { 0.0 }
}
