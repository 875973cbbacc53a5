//! Collects what a reader finds, and triangulates its polygons.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::geometry::{DisjointSets, Vec3, area_vector, tangents, unit};
use crate::io::fault::Fault;
use crate::io::normals;
use crate::mesh::{Channel, check_count};
use crate::{Attribute, Hull, Mesh};

/// Ear clipping can take quadratic time, so a polygon's size is limited.
const MAX_CORNERS: usize = 100_000;

/// The most indices, or vertices where they are more, in a scene with its instances: 20 million triangles.
pub(super) const MOST_CORNERS: u64 = 60_000_000;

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
        if !self.channels.iter().any(|channel| channel.attribute == *attribute) {
            self.channels.push(Channel { attribute: attribute.clone(), width: N, values: Vec::new() });
        }
        for channel in self.channels.iter_mut().filter(|channel| channel.attribute == *attribute) {
            channel.values.resize(first * N, blank(attribute));
            channel.values.extend(
                rows.as_flattened()
                    .iter()
                    .map(|&value| value as f32)
                    .map(|value| if value.is_finite() { value } else { 0.0 }),
            );
        }
    }

    #[cfg(feature = "robots")]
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
        check_count("triangles", self.triangles.len() + ring.len())?;
        match *ring {
            [] | [_] | [_, _] => {}
            [a, b, c] => self.triangles.push([a, b, c]),
            _ => {
                let origin = Vec3::from(self.positions[ring[0] as usize]);
                let points: Vec<Vec3> =
                    ring.iter().map(|&index| Vec3::from(self.positions[index as usize]) - origin).collect();
                self.triangles.extend(
                    triangulate(&points).into_iter().map(|triangle| triangle.map(|corner| ring[corner])),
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

fn triangulate(points: &[Vec3]) -> Vec<[usize; 3]> {
    let fan = (2..points.len()).map(|last| [0, last - 1, last]);
    let facing = |triangle: &[usize; 3]| area_vector(&triangle.map(|corner| points[corner]));
    let normal = unit(fan.clone().map(|triangle| facing(&triangle)).sum());
    if fan.clone().all(|triangle| facing(&triangle).dot(&normal) >= 0.0) {
        return fan.collect();
    }
    let [u, v] = tangents(&normal);
    let mut corners: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(points.iter().map(|point| [u.dot(point), v.dot(point)]), &[], &mut corners);
    let forward =
        |&[a, b, c]: &[usize; 3]| if facing(&[a, b, c]).dot(&normal) < 0.0 { [a, c, b] } else { [a, b, c] };
    corners.as_chunks().0.iter().map(forward).collect()
}
