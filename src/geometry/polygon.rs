//! The one kernel that clips a convex polygon by a plane.

use super::{HalfSpace, Side, Vec3, area_vector};

/// A corner of a clipped polygon, in terms of the original's corners.
#[derive(Clone, Copy)]
pub(crate) enum Corner {
    Kept(usize),
    /// Where the plane crosses the edge from the corner `below` it to the corner `above` it.
    Crossing {
        below: usize,
        above: usize,
    },
}

/// Walks a ring of `count` corners and emits the corners of both halves in order, each with its
/// side. Those `On` the plane belong to both halves.
#[inline]
pub(crate) fn split_polygon(count: usize, side: impl Fn(usize) -> Side, mut emit: impl FnMut(Corner, Side)) {
    for here in 0..count {
        let next = if here + 1 == count { 0 } else { here + 1 };
        emit(Corner::Kept(here), side(here));
        match (side(here), side(next)) {
            (Side::Below, Side::Above) => emit(Corner::Crossing { below: here, above: next }, Side::On),
            (Side::Above, Side::Below) => emit(Corner::Crossing { below: next, above: here }, Side::On),
            _ => {}
        }
    }
}

/// The parts of a convex polygon below and above a plane. A part with no area is empty.
pub(crate) fn clip_polygon(ring: &[Vec3], plane: &HalfSpace) -> [Vec<Vec3>; 2] {
    let mut halves = [(); 2].map(|()| Vec::with_capacity(ring.len() + 1));
    let mut occupied = [false; 2];
    let height = |corner: usize| plane.height(&ring[corner]);
    split_polygon(
        ring.len(),
        |corner| Side::of(height(corner), 0.0),
        |corner, side| {
            let point = match corner {
                Corner::Kept(corner) => ring[corner],
                Corner::Crossing { below, above } => {
                    ring[below].lerp(&ring[above], height(below) / (height(below) - height(above)))
                }
            };
            for (half, far_side) in [Side::Above, Side::Below].into_iter().enumerate() {
                if side != far_side {
                    halves[half].push(point);
                    occupied[half] |= side != Side::On;
                }
            }
        },
    );
    occupied[0] |= !occupied[1];
    for (half, occupied) in halves.iter_mut().zip(occupied) {
        if !occupied {
            half.clear();
        }
    }
    halves
}

/// The part of a convex polygon that lies within all the half-spaces.
pub(crate) fn clip_to_all(ring: Vec<Vec3>, halves: &[HalfSpace]) -> Vec<Vec3> {
    if halves.iter().any(|half| ring.iter().all(|corner| half.height(corner) > 0.0)) {
        return Vec::new();
    }
    halves.iter().fold(ring, |ring, half| match ring.iter().any(|corner| half.height(corner) > 0.0) {
        true => std::mem::take(&mut clip_polygon(&ring, half)[0]),
        false => ring,
    })
}

/// A flat ring's normal, as long as its area.
pub(crate) fn ring_area_vector(ring: &[Vec3]) -> Vec3 {
    ring.windows(2).map(|edge| area_vector(&[ring[0], edge[0], edge[1]])).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square() -> Vec<Vec3> {
        [[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0]].map(|[x, y]| Vec3::new(x, y, 0.0)).into()
    }

    #[test]
    fn the_halves_add_up_and_keep_their_sides() {
        for (x, y, offset) in (0..100)
            .map(|at| (f64::from(at % 5 - 2), f64::from(at / 5 % 4 - 1) + 0.5, f64::from(at / 20 - 1)))
        {
            let plane = HalfSpace { normal: Vec3::new(x, y, 0.0).normalize(), offset };
            let [below, above] = clip_polygon(&square(), &plane);
            assert!((ring_area_vector(&below).z + ring_area_vector(&above).z - 4.0).abs() < 1e-12);
            assert!(below.iter().all(|point| plane.height(point) < 1e-12));
            assert!(above.iter().all(|point| plane.height(point) > -1e-12));
        }
    }

    #[test]
    fn corners_on_the_plane_go_to_both_halves_but_make_none() {
        let lengths =
            |normal: Vec3| clip_polygon(&square(), &HalfSpace { normal, offset: 0.0 }).map(|half| half.len());
        assert_eq!(lengths(Vec3::new(1.0, -1.0, 0.0).normalize()), [3, 3]);
        assert_eq!([lengths(Vec3::x()), lengths(Vec3::z())], [[0, 4], [4, 0]]);
    }
}
