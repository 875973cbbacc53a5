//! Closes an outline across the pinholes of a scan, which would otherwise cost a piece its whole cap.

use rustc_hash::FxHashSet;

use crate::geometry::{Vec3, area_vector, argmax};
use crate::mesh::{loops, ring_edges};

/// The gaps in one loop may add up to this share of the square root of its area.
const WIDEST: f64 = 0.15;
/// An outline with more loose ends than this is no solid's, and pairing them would be slow.
const MOST_ENDS: usize = 500;

/// The `edges`, and those that close an outline whose gaps are small beside it.
pub(super) fn bridged(points: &[Vec3], mut edges: Vec<[u32; 2]>) -> Vec<[u32; 2]> {
    let mut surplus = vec![0i32; points.len()];
    for &[from, to] in &edges {
        surplus[from as usize] += 1;
        surplus[to as usize] -= 1;
    }
    let with_sign =
        |sign: i32| (0..).zip(&surplus).filter(move |(_, own)| own.signum() == sign).map(|(point, _)| point);
    let (mut starts, mut bridges): (Vec<u32>, Vec<[u32; 2]>) = (with_sign(1).collect(), Vec::new());
    if starts.len() > MOST_ENDS {
        return edges;
    }
    let length = |[from, to]: [u32; 2]| (points[from as usize] - points[to as usize]).norm();
    for end in with_sign(-1) {
        let nearest = argmax(0..starts.len(), |&at| -length([end, starts[at]]));
        bridges.extend(nearest.map(|at| [end, starts.swap_remove(at)]));
    }
    let (rings, _) = loops(&[&edges[..], &bridges].concat(), points.len());
    let bridges: FxHashSet<[u32; 2]> = bridges.into_iter().collect();
    for ring in rings {
        let gaps = ring_edges(&ring).filter(|edge| bridges.contains(edge));
        let fan = ring_edges(&ring)
            .map(|[from, to]| area_vector(&[ring[0], from, to].map(|point| points[point as usize])));
        if gaps.clone().map(length).sum::<f64>() <= WIDEST * fan.sum::<Vec3>().norm().sqrt() {
            edges.extend(gaps);
        }
    }
    edges
}
