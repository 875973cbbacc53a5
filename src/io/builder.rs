//! Collects what a reader finds, and triangulates its polygons.

use super::Fault;
use crate::geometry::{DisjointSets, Vec3, area_vector, tangents, unit};
use crate::mesh::check_count;
use crate::{Hull, Mesh};

/// Ear clipping can take quadratic time, so a polygon's size is limited.
const MAX_CORNERS: usize = 100_000;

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
}

impl Builder {
    pub fn start_object(&mut self, name: &str) {
        self.objects.push(Object { name: name.to_owned(), first_triangle: self.triangles.len() });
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

    /// The name and the triangles of each object that has any.
    fn object_runs(&self) -> Vec<(&str, &[[u32; 3]])> {
        let starts = [("", 0)]
            .into_iter()
            .chain(self.objects.iter().map(|object| (&*object.name, object.first_triangle)));
        let ends = starts.clone().skip(1).map(|(_, start)| start).chain([self.triangles.len()]);
        starts
            .zip(ends)
            .map(|((name, start), end)| (name, &self.triangles[start..end]))
            .filter(|(_, run)| !run.is_empty())
            .collect()
    }

    pub fn into_hulls(self) -> Result<Vec<Hull>, Fault> {
        let whole = Mesh::new(&self.positions, &self.triangles)?;
        let mut groups: Vec<Vec<[u32; 3]>> =
            self.object_runs().into_iter().map(|(_, run)| run.to_vec()).collect();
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
