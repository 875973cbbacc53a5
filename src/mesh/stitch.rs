//! Closes the cracks between triangles that were trimmed one by one.

use rstar::primitives::GeomWithData;
use rstar::{AABB, RTree};
use rustc_hash::FxHashMap;

use super::edges::{loops, open_edges};
use super::span::span_rim;
use super::weld::distinct;
use super::{Mesh, Surface};
use crate::geometry::{Bounds, DisjointSets, Vec3, segment_distance};

/// The ends of open edges, by their place.
struct LooseEnds(RTree<GeomWithData<[f64; 3], u32>>);

impl LooseEnds {
    fn of(surface: &Surface, open: &[[u32; 2]]) -> Self {
        let mut ends = open.as_flattened().to_vec();
        ends.sort_unstable();
        ends.dedup();
        let placed = |end: u32| GeomWithData::new(surface.positions[end as usize].into(), end);
        Self(RTree::bulk_load(ends.into_iter().map(placed).collect()))
    }

    fn within(&self, bounds: Bounds) -> impl Iterator<Item = (Vec3, u32)> {
        let found = self.0.locate_in_envelope(AABB::from_corners(bounds.min.into(), bounds.max.into()));
        found.map(|end| ((*end.geom()).into(), end.data))
    }
}

impl Mesh {
    /// The mesh with open edges joined wherever they come within `reach` of each other.
    pub(crate) fn stitched(mut self, reach: f64) -> Self {
        self.snap_loose_ends(reach);
        self.split_at_junctions(reach)
    }

    fn snap_loose_ends(&mut self, reach: f64) {
        let surface = self.by_position();
        let ends = LooseEnds::of(&surface, &open_edges(&surface));
        let mut sets = DisjointSets::new(self.positions.len());
        for end in ends.0.iter() {
            let around = Bounds::of([&Vec3::from(*end.geom())]).grown(reach);
            ends.within(around).for_each(|(_, other)| sets.join(end.data, other));
        }
        for (&vertex, &twin) in self.triangles.as_flattened().iter().zip(surface.triangles.as_flattened()) {
            self.positions[vertex as usize] = surface.positions[sets.root(twin) as usize].into();
        }
    }

    /// Splits each open edge at the loose ends that lie on it, and drops collapsed triangles.
    fn split_at_junctions(mut self, reach: f64) -> Self {
        let surface = self.by_position();
        let open = open_edges(&surface);
        let ends = LooseEnds::of(&surface, &open);
        // For each edge, in both directions, the points on it in order.
        let mut junctions = FxHashMap::<[u32; 2], Vec<Vec3>>::default();
        for &[from, to] in &open {
            let [start, end] = [from, to].map(|vertex| surface.positions[vertex as usize]);
            let progress = |point: &Vec3| (point - start).dot(&(end - start));
            let is_on = |point: &Vec3| {
                progress(point) > 0.0
                    && progress(point) < progress(&end)
                    && segment_distance(point, &start, &end) <= reach
            };
            let near = ends.within(Bounds::of([&start, &end]).grown(reach));
            let mut points: Vec<Vec3> = near.map(|(point, _)| point).filter(is_on).collect();
            if !points.is_empty() {
                points.sort_by(|a, b| progress(a).total_cmp(&progress(b)));
                junctions.insert([to, from], points.iter().rev().copied().collect());
                junctions.insert([from, to], points);
            }
        }

        let mut faces = Vec::with_capacity(self.triangles.len());
        for (source, &[a, b, c]) in (0..).zip(&surface.triangles).filter(|(_, twins)| distinct(twins)) {
            let sides =
                [[a, b], [b, c], [c, a]].map(|edge| junctions.get(&edge).map_or(&[][..], Vec::as_slice));
            self.split_sides(self.triangles[source as usize], sides, &mut |triangle| {
                faces.push((triangle, source))
            });
        }
        faces.retain(|(triangle, _)| distinct(&triangle.map(|vertex| self.positions[vertex as usize])));
        self.rebuilt(faces, &[])
    }

    /// Emits triangles that fill `triangle` and have the given points on its sides as corners.
    fn split_sides(&mut self, triangle: [u32; 3], sides: [&[Vec3]; 3], emit: &mut impl FnMut([u32; 3])) {
        let Some(side) = (0..3).find(|&side| !sides[side].is_empty()) else { return emit(triangle) };
        let [from, to, tip] = [0, 1, 2].map(|step| triangle[(side + step) % 3]);
        let [points, after, before] = [0, 1, 2].map(|step| sides[(side + step) % 3]);
        let middle = points.len() / 2;
        let share =
            (points[middle] - self.position(from)).norm() / (self.position(to) - self.position(from)).norm();
        let vertex = self.push_blend(points[middle], [(from, 1.0 - share), (to, share)]);
        self.split_sides([from, vertex, tip], [&points[..middle], &[], before], emit);
        self.split_sides([vertex, to, tip], [&points[middle + 1..], after, &[]], emit);
    }

    /// Covers whatever is still open, with the look of the triangles beside it.
    pub(crate) fn cover_cracks(&mut self) {
        let surface = self.by_position();
        let open = open_edges(&surface);
        if open.is_empty() {
            return;
        }
        // For each position, a vertex that is there and a triangle that uses it.
        let mut uses = vec![(0, 0); self.positions.len()];
        for (corner, &twin) in surface.triangles.as_flattened().iter().enumerate() {
            uses[twin as usize] = (self.triangles.as_flattened()[corner], corner / 3);
        }
        for ring in loops(&open, self.positions.len()).0 {
            let material = self.materials.get(uses[ring[0] as usize].1).copied();
            for triangle in span_rim(&surface.positions, &ring) {
                self.triangles.push(triangle.map(|twin| uses[twin as usize].0));
                self.materials.extend(material);
            }
        }
    }
}
