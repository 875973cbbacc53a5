//! Covers for the holes of a surface: about the least area that closes it.
//!
//! Each rim is spanned by itself, unless bridging it to rims that run against it takes less area, as
//! across a crack or the missing lip of a bowl. Narrow gaps are tried before wide ones.

use std::f64::consts::TAU;

use rayon::prelude::*;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};

use crate::geometry::{DisjointSets, Vec3, area_vector, corners, unit};
use crate::mesh::{canonical, compact, distinct, loops, ring_edges, span_rim, unmatched};

/// The widths of gap that are tried in turn, as shares of the diagonal.
const GAPS: [f64; 7] = [2e-5, 1e-4, 5e-4, 2e-3, 8e-3, 0.03, 0.1];
/// A bridge's area counts this many times, so that parts which merely stand near each other stay apart.
const BRIDGE_COST: f64 = 1.5;
/// Bridges must bring the area under this share of what it was, as spans are not quite the least.
const WORTH_BRIDGING: f64 = 0.98;

/// Triangles over a hole or a gap.
pub(super) struct Cover {
    pub triangles: Vec<[u32; 3]>,
    /// About the diameter of the largest ball that passes through it.
    pub width: f64,
}

struct Hole {
    rim: Vec<u32>,
    perimeter: f64,
    area: f64,
    cover: Cover,
}

/// A triangle from an edge of one hole to a vertex of another, or of the same.
struct Bridge {
    holes: [u32; 2],
    triangle: [u32; 3],
    gap: f64,
}

/// Covers that together close the `open` edges, of a surface with a diagonal of about one.
pub(super) fn covers(points: &[Vec3], open: Vec<[u32; 2]>) -> Vec<Cover> {
    let (mut holes, mut covers) = (holes_in(points, open), Vec::new());
    for gap in GAPS {
        let bridges = bridges(points, &holes, gap);
        let mut sets = DisjointSets::new(holes.len());
        bridges.iter().for_each(|bridge| sets.join(bridge.holes[0], bridge.holes[1]));
        let (labels, count) = sets.into_labels();
        let mut linked: Vec<(Vec<Hole>, Vec<Bridge>)> = (0..count).map(|_| Default::default()).collect();
        holes.drain(..).zip(&labels).for_each(|(hole, &label)| linked[label as usize].0.push(hole));
        bridges.into_iter().for_each(|own| linked[labels[own.holes[0] as usize] as usize].1.push(own));
        let judge = |(holes, bridges): (Vec<Hole>, Vec<Bridge>)| match bridged(points, &holes, &bridges) {
            Some((left, cover)) => (left, Some(cover)),
            None => (holes, None),
        };
        for (left, cover) in linked.into_par_iter().map(judge).collect::<Vec<_>>() {
            holes.extend(left);
            covers.extend(cover);
        }
    }
    covers.extend(holes.into_iter().map(|hole| hole.cover));
    covers
}

fn area_of(points: &[Vec3], triangles: &[[u32; 3]]) -> f64 {
    triangles.iter().map(|triangle| area_vector(&corners(points, triangle)).norm()).sum()
}

fn holes_in(points: &[Vec3], mut open: Vec<[u32; 2]>) -> Vec<Hole> {
    let used = compact(&mut open, points.len());
    let hole = |rim: Vec<u32>| {
        let rim: Vec<u32> = rim.into_iter().map(|end| used[end as usize]).collect();
        let length = |[from, to]: [u32; 2]| (points[to as usize] - points[from as usize]).norm();
        let (triangles, perimeter) = (span_rim(points, &rim), ring_edges(&rim).map(length).sum::<f64>());
        let area = area_of(points, &triangles);
        let width = 4.0 * area / perimeter.max(f64::MIN_POSITIVE);
        Hole { rim, perimeter, area, cover: Cover { triangles, width } }
    };
    loops(&open, used.len()).0.into_par_iter().map(hole).collect()
}

/// For each edge that has another running against it within `gap`, a triangle to that one's nearer end.
fn bridges(points: &[Vec3], holes: &[Hole], gap: f64) -> Vec<Bridge> {
    // With its direction as three more coordinates, an edge is near only those that run its way.
    let place = |at: Vec3, way: Vec3| [at.x, at.y, at.z, gap * way.x, gap * way.y, gap * way.z];
    // A bridge that is longer than a hole is wide takes more area than it can save.
    let wide = (0..).zip(holes).filter(|(_, hole)| hole.perimeter > 0.25 * TAU * gap);
    let edges: Vec<(u32, [u32; 2])> =
        wide.flat_map(|(index, hole)| ring_edges(&hole.rim).map(move |edge| (index, edge))).collect();
    let line = |&(hole, edge): &(u32, [u32; 2])| {
        let [from, to] = edge.map(|end| points[end as usize]);
        GeomWithData::new(Line::new(place(from, unit(to - from)), place(to, unit(to - from))), (hole, edge))
    };
    let has_length = |(_, [from, to]): &&(u32, [u32; 2])| points[*from as usize] != points[*to as usize];
    let tree = RTree::bulk_load(edges.iter().filter(has_length).map(line).collect());
    let bridge = |&(hole, edge): &(u32, [u32; 2])| {
        let [from, to] = edge.map(|end| points[end as usize]);
        // Just short of the middle, so that two edges which match choose the same diagonal.
        let middle = from.lerp(&to, 0.49);
        let query = place(middle, unit(from - to));
        tree.locate_within_distance(query, gap * gap).next()?;
        let nearest = tree.nearest_neighbor(query)?;
        let (other, ends) = nearest.data;
        let apex = ends.into_iter().min_by_key(|&end| (points[end as usize] - middle).norm().to_bits())?;
        let [x, y, z, ..] = nearest.geom().nearest_point(&query);
        let (triangle, gap) = ([edge[1], edge[0], apex], (Vec3::new(x, y, z) - middle).norm());
        distinct(&triangle).then_some(Bridge { holes: [hole, other], triangle, gap })
    };
    edges.par_iter().with_min_len(64).filter_map(bridge).collect()
}

/// The holes that the bridges leave, and the bridges as a cover, if those take less area than `holes`.
fn bridged(points: &[Vec3], holes: &[Hole], bridges: &[Bridge]) -> Option<(Vec<Hole>, Cover)> {
    let width = bridges.iter().map(|bridge| bridge.gap).reduce(f64::max)?;
    let mut triangles: Vec<[u32; 3]> = bridges.iter().map(|bridge| canonical(&bridge.triangle)).collect();
    triangles.sort_unstable();
    triangles.dedup();
    let before: f64 = holes.iter().map(|hole| hole.area).sum();
    let room = Some(WORTH_BRIDGING * before - BRIDGE_COST * area_of(points, &triangles))
        .filter(|&room| room > 0.0)?;
    let rings = holes.iter().map(|hole| &hole.rim[..]).chain(triangles.iter().map(|triangle| &triangle[..]));
    let left = holes_in(points, unmatched(rings.flat_map(ring_edges).collect()));
    (left.iter().map(|hole| hole.area).sum::<f64>() < room).then_some((left, Cover { triangles, width }))
}
