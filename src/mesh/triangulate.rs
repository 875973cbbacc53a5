//! Triangles that fill flat loops, with holes and rings in rings: by ear clipping where the loops are
//! simple, and else constrained Delaunay.
//!
//! Whatever the loops do, the triangles' border is exactly those loops, so a closed mesh stays closed.

use rustc_hash::FxHashMap;
use spade::{ConstrainedDelaunayTriangulation, HasPosition, Point2, Triangulation};

use super::ears::clip_ears;
use super::edges::{self, ring_edges as edges, unmatched};
use crate::geometry::{Vec3, span, tangents};

struct Corner(Point2<f64>, u32);

impl HasPosition for Corner {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        self.0
    }
}

/// Twice the signed area of a triangle.
fn turn(a: Point2<f64>, b: Point2<f64>, c: Point2<f64>) -> f64 {
    (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)
}

/// Triangles within `loops`, which run anticlockwise about `normal`. A loop of two points is an edge
/// that the triangles must have, and a loop of one is a vertex.
pub(crate) fn triangulate(points: &[Vec3], normal: &Vec3, loops: &[Vec<u32>]) -> Vec<[u32; 3]> {
    let axes = tangents(normal);
    let flat: Vec<[f64; 2]> =
        points.iter().map(|point| axes.map(|axis| axis.dot(&(point - points[0])))).collect();
    let mut triangles = Vec::with_capacity(points.len());
    if loops.iter().all(|ring| clip_ears(&flat, ring, &mut triangles)) {
        triangles
    } else {
        delaunay(&flat, loops)
    }
}

fn delaunay(points: &[[f64; 2]], loops: &[Vec<u32>]) -> Vec<[u32; 3]> {
    let plan = Plan { points: points.iter().map(|&point| spade::mitigate_underflow(point.into())).collect() };
    let all: Vec<&[u32]> = loops.iter().map(Vec::as_slice).collect();
    let in_layers = || {
        plan.layers(all.clone())
            .iter()
            .filter_map(|layer| plan.fill(layer, Crossing::Allow))
            .flatten()
            .collect()
    };
    let mut triangles: Vec<[u32; 3]> = plan.fill(&all, Crossing::Refuse).unwrap_or_else(in_layers);
    // A point on an edge, two points in one place or a loop that crosses itself leave slivers.
    let border = triangles.iter().flat_map(|&[a, b, c]| [[b, a], [c, b], [a, c]]);
    let gaps = unmatched(loops.iter().flat_map(|ring| edges(ring)).chain(border).collect());
    if !gaps.is_empty() {
        for ring in edges::loops(&gaps, points.len()).0 {
            triangles.extend(ring.windows(2).skip(1).map(|edge| [ring[0], edge[0], edge[1]]));
        }
    }
    triangles
}

#[derive(PartialEq, Eq)]
enum Crossing {
    Allow,
    Refuse,
}

struct Plan {
    points: Vec<Point2<f64>>,
}

impl Plan {
    fn at(&self, point: u32) -> Point2<f64> {
        self.points[point as usize]
    }

    fn winding(&self, edges: impl Iterator<Item = [u32; 2]>, probe: Point2<f64>) -> i32 {
        let crossing = |edge: [u32; 2]| {
            let [from, to] = edge.map(|point| self.at(point));
            let rise = i32::from(to.y > probe.y) - i32::from(from.y > probe.y);
            if f64::from(rise) * turn(from, to, probe) > 0.0 { rise } else { 0 }
        };
        edges.map(crossing).sum()
    }

    /// Each face of the triangulation, as often as the loops wind around it.
    fn fill(&self, loops: &[&[u32]], crossing: Crossing) -> Option<Vec<[u32; 3]>> {
        let mut numbers = FxHashMap::default();
        let mut corners = Vec::new();
        let mut number = |point: u32| {
            let at = self.at(point);
            *numbers
                .entry([at.x + 0.0, at.y + 0.0].map(|value| value.to_bits().rotate_left(29)))
                .or_insert_with(|| {
                    corners.push(Corner(at, point));
                    corners.len() - 1
                })
        };
        let constraints: Vec<[usize; 2]> = loops
            .iter()
            .flat_map(|ring| edges(ring))
            .map(|edge| edge.map(&mut number))
            .filter(|[a, b]| a != b)
            .collect();
        let (mut crossed, mut steps) = (false, FxHashMap::<[usize; 2], i32>::default());
        for &[from, to] in &constraints {
            *steps.entry([from.min(to), from.max(to)]).or_default() += to.cmp(&from) as i32;
        }
        let mesh =
            ConstrainedDelaunayTriangulation::<Corner>::try_bulk_load_cdt(corners, constraints, |_| {
                crossed = true
            })
            .ok()?;
        if crossed && crossing == Crossing::Refuse {
            return None;
        }

        // Crossing an edge of a loop changes the winding number by one. That needs every edge whole.
        let whole = !crossed
            && steps.keys().all(|&[from, to]| {
                let [from, to] = [from, to].map(spade::handles::FixedVertexHandle::from_index);
                mesh.get_edge_from_neighbors(from, to).is_some()
            });
        let mut windings = vec![None; mesh.num_all_faces()];
        windings[mesh.outer_face().index()] = Some(0);
        let mut waiting: Vec<_> = mesh.convex_hull().filter(|_| whole).map(|edge| (edge.rev(), 0)).collect();
        while let Some((edge, behind)) = waiting.pop() {
            if windings[edge.face().index()].is_none() {
                let [from, to] = [edge.from().index(), edge.to().index()];
                let step = if edge.is_constraint_edge() {
                    steps.get(&[from.min(to), from.max(to)]).unwrap_or(&0) * to.cmp(&from) as i32
                } else {
                    0
                };
                windings[edge.face().index()] = Some(behind + step);
                waiting.extend([edge.next(), edge.prev()].map(|other| (other.rev(), behind + step)));
            }
        }
        // Otherwise each face counts the edges in its own band of heights.
        let all = || loops.iter().flat_map(|ring| edges(ring));
        let (low, high) = span(all().map(|[from, _]| self.at(from).y));
        let mut bands = vec![Vec::new(); mesh.num_vertices() / 4 + 1];
        let last = bands.len() - 1;
        let band = |y: f64| (((y - low) / (high - low) * last as f64) as usize).min(last);
        for edge in all().filter(|_| !whole) {
            let [from, to] = edge.map(|point| band(self.at(point).y));
            bands[from.min(to)..=from.max(to)].iter_mut().for_each(|band| band.push(edge));
        }
        let mut triangles = Vec::new();
        for face in mesh.inner_faces() {
            let winding = windings[face.index()]
                .unwrap_or_else(|| self.winding(bands[band(face.center().y)].iter().copied(), face.center()));
            let [a, b, c] = face.vertices().map(|vertex| vertex.data().1);
            triangles.extend(std::iter::repeat_n(
                if winding > 0 { [a, b, c] } else { [a, c, b] },
                winding.unsigned_abs() as usize,
            ));
        }
        Some(triangles)
    }

    /// The loops of crossing shells, in groups that can each be filled alone. A hole goes with a
    /// loop that surrounds it.
    fn layers<'a>(&self, mut loops: Vec<&'a [u32]>) -> Vec<Vec<&'a [u32]>> {
        let area = |ring: &[u32]| {
            edges(ring).map(|[from, to]| turn(self.at(ring[0]), self.at(from), self.at(to))).sum::<f64>()
        };
        let cross = |ours: &[u32], theirs: &[u32]| {
            let parts = |[a, b]: [u32; 2], [c, d]: [u32; 2]| {
                turn(self.at(a), self.at(b), self.at(c)) * turn(self.at(a), self.at(b), self.at(d)) < 0.0
            };
            edges(ours).any(|one| edges(theirs).any(|other| parts(one, other) && parts(other, one)))
        };
        loops.sort_by_cached_key(|ring| std::cmp::Reverse(area(ring).abs().to_bits()));
        let mut layers: Vec<Vec<&[u32]>> = Vec::new();
        for ring in loops {
            let holds = |layer: &[&[u32]]| {
                self.winding(layer.iter().flat_map(|other| edges(other)), self.at(ring[0])) > 0
                    && !layer.iter().any(|other| cross(ring, other))
            };
            match layers.iter_mut().rev().find(|layer| area(ring) < 0.0 && holds(layer)) {
                Some(layer) => layer.push(ring),
                None => layers.push(vec![ring]),
            }
        }
        layers
    }
}
