//! The triangles that close one hole: about the least area that spans its rim.
//!
//! A rim that is not flat is spanned as by Barequet and Sharir, "Filling Gaps in the Boundary of a
//! Polyhedron", 1995.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::triangulate::triangulate;
use crate::geometry::{Bounds, Vec3, area_vector, corners, ring_area_vector, span, unit};

/// A rim is flat if it strays from a plane by under this share of the root of its area.
const FLAT: f64 = 0.01;
/// The search for the least area is cubic, so a rim with more corners first loses its slightest ones.
const MOST_CORNERS: usize = 40;
/// Of two spans with about the same area, the one that encloses more wins, by this weight.
const PRESSURE: f64 = 0.1;

/// Triangles over a hole, which run against its `rim`.
pub(crate) fn span_rim(positions: &[Vec3], rim: &[u32]) -> Vec<[u32; 3]> {
    let points: Vec<Vec3> = rim.iter().map(|&vertex| positions[vertex as usize]).collect();
    let area = ring_area_vector(&points);
    let (low, high) = span(points.iter().map(|point| unit(area).dot(point)));
    let mut triangles = Vec::new();
    if high - low < FLAT * area.norm().sqrt() {
        triangles = triangulate(&points, &unit(area), &[(0..rim.len() as u32).collect()]);
    } else {
        let ring = clip_slight_corners(&points, &mut triangles);
        add_least_area(&points, &ring, &mut triangles);
    }
    triangles.into_iter().map(|[a, b, c]| [a, c, b].map(|corner| rim[corner as usize])).collect()
}

/// Cuts off the smallest corners of a ring until few enough are left, and returns those.
fn clip_slight_corners(points: &[Vec3], triangles: &mut Vec<[u32; 3]>) -> Vec<u32> {
    let count = points.len() as u32;
    let mut ears: Vec<Option<[u32; 3]>> =
        (0..count).map(|at| Some([(at + count - 1) % count, at, (at + 1) % count])).collect();
    let sized = |ear: [u32; 3]| Reverse((area_vector(&corners(points, &ear)).norm().to_bits(), ear));
    let mut waiting: BinaryHeap<_> = ears.iter().flatten().map(|&ear| sized(ear)).collect();
    while points.len() - triangles.len() > MOST_CORNERS
        && let Some(Reverse((_, ear @ [previous, corner, next]))) = waiting.pop()
    {
        if ears[corner as usize].take_if(|own| *own == ear).is_some() {
            triangles.push(ear);
            for (neighbour, place, other) in [(previous, 2, next), (next, 0, previous)] {
                if let Some(ear) = &mut ears[neighbour as usize] {
                    ear[place] = other;
                    waiting.push(sized(*ear));
                }
            }
        }
    }
    ears.into_iter().flatten().map(|[_, corner, _]| corner).collect()
}

fn add_least_area(points: &[Vec3], ring: &[u32], triangles: &mut Vec<[u32; 3]>) {
    let (count, bounds) = (ring.len(), Bounds::of(points));
    let scaled = |&corner: &u32| (points[corner as usize] - bounds.centre()) / bounds.diagonal();
    let points: Vec<Vec3> = ring.iter().map(scaled).collect();
    // For the corners from one to another: the least cost of spanning them, and the apex over their chord.
    let mut best = vec![(0.0, 0); count * count];
    for (first, last) in (2..count).flat_map(|length| (0..count - length).map(move |at| (at, at + length))) {
        let mut least = (f64::INFINITY, first + 1);
        for apex in first + 1..last {
            let area = area_vector(&[points[first], points[apex], points[last]]);
            let own = area.norm() + PRESSURE * area.dot(&points[first]);
            let cost = own + best[first * count + apex].0 + best[apex * count + last].0;
            if cost < least.0 {
                least = (cost, apex);
            }
        }
        best[first * count + last] = least;
    }
    let mut chords = vec![[0, count - 1]];
    while let Some([first, last]) = chords.pop() {
        if last > first + 1 {
            let apex = best[first * count + last].1;
            triangles.push([ring[first], ring[apex], ring[last]]);
            chords.extend([[first, apex], [apex, last]]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rim_around_two_sides_of_a_cube_gets_those_sides() {
        let corners = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 1, 1], [0, 0, 1]]
            .map(|corner| Vec3::from(corner.map(f64::from)));
        for steps in [1, 30] {
            let along = |at: usize| {
                corners[at / steps].lerp(&corners[(at / steps + 1) % 6], (at % steps) as f64 / steps as f64)
            };
            let points: Vec<Vec3> = (0..6 * steps).map(along).collect();
            let triangles = span_rim(&points, &(0..points.len() as u32).collect::<Vec<_>>());
            let areas = triangles.iter().map(|own| area_vector(&super::corners(&points, own)).norm());
            assert!(triangles.len() == points.len() - 2 && areas.sum::<f64>() < 2.0 + 1e-9);
        }
    }
}
