//! Adds and removes the shapes of a layout.

use rayon::prelude::*;

use super::relax::{Layout, Sample, nearest};
use super::rules::Rules;
use super::tuning::regroup::{HALVES_STRAY, TANGENT_STRAYS};
use super::wrap::outline;
use crate::ShapeKind;
use crate::geometry::{Axes, Vec3, argmax, span};
use crate::primitive::Primitive;
use crate::voxel::Voxel;

impl Layout<'_> {
    /// Starts with one shape around everything.
    pub fn start(&mut self) {
        let points: Vec<Vec3> = self.samples.iter().map(|sample| sample.point).collect();
        if let Some((shape, share)) = around(self.rules, &points, &[Vec3::x(), Vec3::y(), Vec3::z()]) {
            (self.members, self.level) = (vec![self.member(shape)], share.max(1.0));
        }
    }

    /// The indices of the shapes, the most strained first.
    pub fn by_strain(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.members.len()).collect();
        order.sort_by(|&a, &b| self.members[b].strain.total_cmp(&self.members[a].strain));
        order
    }

    /// Halves each of the `chosen`, or else adds a shape that relieves it.
    pub fn split(&mut self, chosen: &[usize]) {
        self.survey();
        let mut held = vec![Vec::new(); self.members.len()];
        for sample in &mut self.samples {
            sample.owner = nearest(&self.members, &self.neighbours[sample.owner], &sample.point).0;
            held[sample.owner].push(sample.point);
        }
        let has_edges = self.rules.kinds.iter().any(|kind| kind.has_edges());
        let divide = |&at: &usize| {
            let shape = self.members[at].shape;
            let (halves, share) = halves(self.rules, &shape, &held[at]);
            let is_vain = has_edges && share > HALVES_STRAY * self.level;
            is_vain
                .then(|| self.tangent_shape(at, &held))
                .flatten()
                .map_or(halves, |tangent| [shape, tangent])
        };
        for (&at, [first, second]) in chosen.iter().zip(chosen.par_iter().map(divide).collect::<Vec<_>>()) {
            self.members[at] = self.member(first);
            let second = self.member(second);
            self.members.push(second);
        }
    }

    /// A shape around as much as fits of the surface where the shape `at` is pulled on most, which lets that one
    /// shrink. A flat face that lies on a curve covers far more of it than a corner that stands out as far.
    fn tangent_shape(&self, at: usize, held: &[Vec<Vec3>]) -> Option<Primitive> {
        let (shape, voxels) = (&self.members[at].shape, &self.rules.tolerance.solid.voxels);
        let is_on_surface = |point: &&Vec3| voxels.at(point) != Voxel::Inside;
        let middle = argmax(held[at].iter().filter(is_on_surface), |point| shape.height(point))?;
        let mut near: Vec<Vec3> = self.neighbours[at]
            .iter()
            .flat_map(|&other| &held[other])
            .filter(is_on_surface)
            .copied()
            .collect();
        let mut radius = shape.size.max();
        while near.len() > 4 && radius > self.rules.sheet_thickness {
            near.retain(|point| (point - middle).norm() < radius);
            match around(self.rules, &near, &[]) {
                Some((tangent, share)) if share < TANGENT_STRAYS * self.level => return Some(tangent),
                _ => radius *= 0.8,
            }
        }
        None
    }

    /// Removes the shapes whose samples others hold, and up to `count` more that are least missed. A shape that
    /// must take over the samples of a removed one is kept.
    pub fn thin_out(&mut self, count: usize) {
        self.survey();
        let mut losses = vec![Loss::default(); self.members.len()];
        for sample in &self.samples {
            let (heir, gap) = nearest(&self.members, &self.neighbours[sample.owner][1..], &sample.point);
            let own_gap = self.members[sample.owner].shape.height(&sample.point).max(0.0);
            let loss = &mut losses[sample.owner];
            loss.squares += gap.max(0.0).powi(2) - own_gap * own_gap;
            loss.widest = loss.widest.max(gap - own_gap);
            loss.heirs.push(heir);
        }
        let mut order: Vec<usize> = (0..losses.len()).filter(|&at| losses[at].widest.is_finite()).collect();
        order.sort_by(|&a, &b| losses[a].squares.total_cmp(&losses[b].squares));
        let (mut stays, mut is_heir, mut left) = (vec![true; losses.len()], vec![false; losses.len()], count);
        for at in order {
            let Loss { widest, heirs, .. } = &losses[at];
            let is_spare = *widest <= 0.0;
            if (is_spare || left > 0) && !is_heir[at] && heirs.iter().all(|&heir| stays[heir]) {
                (stays[at], left) = (false, left - usize::from(!is_spare));
                heirs.iter().for_each(|&heir| is_heir[heir] = true);
            }
        }
        self.retain(&(0..stays.len()).filter(|&at| stays[at]).collect::<Vec<_>>());
    }

    /// Removes all the shapes but those `kept`, which are in order.
    pub fn retain(&mut self, kept: &[usize]) {
        self.members = kept.iter().map(|&at| self.members[at].clone()).collect();
        let all: Vec<usize> = (0..kept.len()).collect();
        for Sample { point, owner, .. } in &mut self.samples {
            *owner = kept.binary_search(owner).unwrap_or_else(|_| nearest(&self.members, &all, point).0);
        }
    }

    /// Turns the flat faces of the shapes to the resting planes and the flat faces that they cross.
    pub fn align(&mut self) {
        let reach = 0.2 * self.level * self.rules.tolerance.general;
        for member in &mut self.members {
            let near = member.shape.grown(reach);
            for plane in self.rules.crossed_planes(&near, 0.0) {
                member.motion.lock(&mut member.shape, &plane.normal);
            }
        }
    }
}

/// What the removal of a shape would do to the gaps at its samples.
#[derive(Clone, Default)]
struct Loss {
    squares: f64,
    widest: f64,
    /// The shapes that would take over.
    heirs: Vec<usize>,
}

/// The shape around the points that strays least, and about how far in tolerances.
fn around(rules: &Rules, points: &[Vec3], hints: &[Vec3]) -> Option<(Primitive, f64)> {
    let outline = outline(points);
    let axes = [hints, &Axes::of_points(points).directions].concat();
    let kinds = rules.kinds.iter().filter(|_| !points.is_empty());
    // The smallest is not the closest, so each axis is judged. A sphere has none.
    let poses = kinds.flat_map(|&kind| {
        axes.iter().take(if kind == ShapeKind::Sphere { 1 } else { axes.len() }).map(move |axis| (kind, axis))
    });
    let shapes =
        poses.map(|(kind, axis)| Primitive::around(kind, &outline, axis).thickened(rules.sheet_thickness));
    argmax(shapes.map(|shape| (shape, rules.rough_share(&shape))), |(_, share)| -share)
}

/// Two shapes around the `points` of one, parted across the principal axis that suits them best, and how far
/// they stray on average.
fn halves(rules: &Rules, shape: &Primitive, points: &[Vec3]) -> ([Primitive; 2], f64) {
    let across = |normal: Vec3| {
        let (low, high) = span(points.iter().map(|point| normal.dot(point)));
        let (below, above): (Vec<Vec3>, _) =
            points.iter().partition(|point| normal.dot(point) < 0.5 * (low + high));
        let (first, second) =
            (around(rules, &below, &[shape.axis(2)])?, around(rules, &above, &[shape.axis(2)])?);
        Some(([first.0, second.0], 0.5 * (first.1 + second.1)))
    };
    let tried = Axes::of_points(points).directions.into_iter().filter_map(across);
    argmax(tried, |(_, share)| -share).unwrap_or(([*shape; 2], f64::INFINITY))
}
