//! Moves overlapping primitives towards covering the solid with the least excess.
//!
//! Samples of the solid that no shape holds pull on the shapes near them. Points of a shape that are far
//! from the solid push it back, the farthest by far the most. Nothing here is exact: `cover` and `rules` are.

use fastrand::Rng;
use rayon::prelude::*;

use super::motion::{Load, Motion, load};
use super::rules::Rules;
use super::tuning::relax::{
    BESIDE_A_MATE, IDLE, LEAST_SAMPLES, POWER, PROBES, SAMPLES_PER_SHAPE, SHARING, STEPS_PER_SURVEY, STRIDE,
};
use crate::geometry::{Vec3, near_pairs, unit};
use crate::primitive::Primitive;
use crate::voxel::Voxel;

/// A point of the solid.
#[derive(Clone)]
pub(super) struct Sample {
    pub point: Vec3,
    /// A shape that holds it, or else the nearest.
    pub owner: usize,
    /// The tolerance there.
    allowed: f64,
}

#[derive(Clone)]
pub(super) struct Member {
    pub shape: Primitive,
    pub motion: Motion,
    /// The mean of its recent pushes, which is the larger the more of it is far from the solid.
    pub strain: f64,
    /// The tolerance where it strays most.
    allowed: f64,
    rng: Rng,
}

#[derive(Clone)]
pub(super) struct Layout<'a> {
    pub rules: &'a Rules<'a>,
    pub members: Vec<Member>,
    pub samples: Vec<Sample>,
    /// For each shape, itself and those near it.
    pub neighbours: Vec<Vec<usize>>,
    /// About how far the worst shapes stray, in tolerances.
    pub level: f64,
    /// A push grows with this power of the distance, which is a power of two.
    pub power: u32,
    rng: Rng,
}

/// The push on one shape.
#[derive(Default)]
struct Push {
    load: Load,
    weight: f64,
    /// The sum of the probes' shares of the tolerance, each times its weight.
    moment: f64,
}

impl<'a> Layout<'a> {
    /// Samples of the solid, and no shapes yet.
    pub fn new(rules: &'a Rules<'a>) -> Self {
        let (members, samples, neighbours) = Default::default();
        let mut layout =
            Self { rules, members, samples, neighbours, level: 1.0, power: POWER, rng: Rng::with_seed(0) };
        let positions = &rules.tolerance.solid.surface().positions;
        layout.add_samples(
            positions.iter().copied().step_by(2 * positions.len() / LEAST_SAMPLES + 1).map(|at| (at, 0)),
        );
        layout.draw_samples(LEAST_SAMPLES);
        layout
    }

    pub fn member(&mut self, shape: Primitive) -> Member {
        let allowed = self.rules.tolerance.at(&shape.centre);
        Member { shape, motion: Motion::default(), strain: 0.0, allowed, rng: self.rng.fork() }
    }

    pub fn shapes(&self) -> Vec<Primitive> {
        self.members.iter().map(|member| member.shape).collect()
    }

    /// Adds points of the solid, each with a shape near it.
    pub fn add_samples(&mut self, points: impl IntoIterator<Item = (Vec3, usize)>) {
        let sample = |(point, owner)| Sample { point, owner, allowed: self.rules.tolerance.at(&point) };
        self.samples.extend(points.into_iter().map(sample));
    }

    /// Adds `count` points of the surface, and some of the inside.
    fn draw_samples(&mut self, count: usize) {
        let (solid, rng) = (self.rules.tolerance.solid, &mut self.rng);
        let mut points: Vec<Vec3> = solid.surface().sample(count, rng).iter().map(|own| own.point).collect();
        let scattered =
            (0..count).map(|_| solid.bounds.min + solid.bounds.size().map(|side| side * rng.f64()));
        points.extend(scattered.filter(|point| solid.voxels.at(point) == Voxel::Inside));
        let all: Vec<usize> = (0..self.members.len()).collect();
        let owned: Vec<_> =
            points.into_par_iter().map(|point| (point, nearest(&self.members, &all, &point).0)).collect();
        self.add_samples(owned);
    }

    /// Finds each shape's neighbours afresh.
    pub fn survey(&mut self) {
        let reach = |member: &Member| member.shape.bounds().grown(self.level * member.allowed);
        self.neighbours = (0..self.members.len()).map(|at| vec![at]).collect();
        for [a, b] in near_pairs(self.members.iter().map(reach).enumerate().collect(), 0.0) {
            self.neighbours[a].push(b);
            self.neighbours[b].push(a);
        }
    }

    /// Takes `steps`, while the gap that is tolerated goes from the first of `gaps` to the second.
    pub fn relax(&mut self, steps: usize, gaps: [f64; 2]) {
        if self.samples.len() < SAMPLES_PER_SHAPE * self.members.len() {
            self.draw_samples(self.samples.len() / 2);
        }
        for step in 0..steps {
            if step % STEPS_PER_SURVEY == 0 {
                self.survey();
            }
            self.step(gaps[0] + (gaps[1] - gaps[0]) * step as f64 / steps as f64);
        }
    }

    fn step(&mut self, gap: f64) {
        let Self { rules, members, samples, neighbours, level, power, .. } = self;
        let pulls = samples.par_chunks_mut(1024).map(|chunk| pulls(members, neighbours, chunk, *level));
        let pulls: Vec<_> = pulls.collect();
        let pushes: Vec<Push> =
            members.par_iter_mut().with_min_len(4).map(|own| push(rules, own, *level, *power)).collect();

        let (mut loads, mut sum, mut squares) = (vec![Load::zeros(); members.len()], f64::MIN_POSITIVE, 0.0);
        for pull in &pulls {
            (sum, squares) = (sum + pull.sum, squares + pull.squares);
            pull.loads.iter().for_each(|(at, load)| loads[*at] += load);
        }
        // All the pushes add up to one, and the pulls match that when the samples stand out by the gap.
        let stiffness = squares / sum / sum / (gap * *level);
        let weight = pushes.iter().map(|push| push.weight).sum::<f64>() + f64::MIN_POSITIVE;
        for ((member, pull), push) in members.iter_mut().zip(loads).zip(&pushes) {
            let stride = STRIDE * gap * *level * member.allowed;
            member.motion.step(&mut member.shape, &(pull * stiffness + push.load / weight), stride);
            member.strain += 0.2 * (push.weight / weight - member.strain);
        }
        let found = pushes.iter().map(|push| push.moment).sum::<f64>() / weight;
        *level = (0.5 * (*level + found)).max(0.5);
    }
}

/// The one of the `candidates` that `point` is nearest to or deepest in, and its height over that.
#[inline]
pub(super) fn nearest(members: &[Member], candidates: &[usize], point: &Vec3) -> (usize, f64) {
    let heights = candidates.iter().map(|&at| (at, members[at].shape.height(point)));
    heights.fold((0, f64::INFINITY), |best, next| if next.1 < best.1 { next } else { best })
}

#[derive(Default)]
struct Pulls {
    loads: Vec<(usize, Load)>,
    /// The sum of the gaps in tolerances, and of their squares.
    sum: f64,
    squares: f64,
}

fn pulls(members: &[Member], neighbours: &[Vec<usize>], samples: &mut [Sample], level: f64) -> Pulls {
    let (mut pulls, mut near) = (Pulls::default(), Vec::new());
    for Sample { point, owner, allowed } in samples {
        near.clear();
        let mut gap = f64::INFINITY;
        for &at in &neighbours[*owner] {
            let height = members[at].shape.height(point) / *allowed;
            if height < gap {
                (*owner, gap) = (at, height);
            }
            if height <= 0.0 {
                break;
            }
            near.push((at, height));
        }
        if gap <= 0.0 {
            continue;
        }
        (pulls.sum, pulls.squares) = (pulls.sum + gap, pulls.squares + gap * gap);
        let share = |height: f64| (1.0 - (height - gap) / (SHARING * level)).max(0.0).powi(2);
        let total: f64 = near.iter().map(|&(_, height)| share(height)).sum();
        for &(at, height) in near.iter().filter(|(_, height)| share(*height) > 0.0) {
            let shape = &members[at].shape;
            let local = shape.local(point);
            let force = shape.local_normal(&local) * (gap * share(height) / (total * *allowed));
            pulls.loads.push((at, load(shape, &local, &force)));
        }
    }
    pulls
}

fn push(rules: &Rules, member: &mut Member, level: f64, power: u32) -> Push {
    let (tolerance, shape) = (&rules.tolerance, member.shape.grown(rules.margin));
    let [x, y, z] = shape.half_extents().map(|half| half / (level * member.allowed));
    let count = ((2.0 * (x * y + y * z + z * x + x + y + z)) as usize).clamp(*PROBES.start(), *PROBES.end());
    let (mut push, mut worst) = (Push::default(), 0.0);
    for local in shape.probes(count, &mut member.rng) {
        let point = shape.placed(&local);
        let mut allowed = tolerance.at(&point);
        let is_in_mate = |point: &Vec3| tolerance.mates.iter().any(|mate| mate.contains(point));
        let enters_a_mate = is_in_mate(&point);
        if !enters_a_mate && tolerance.solid.rough_distance(&point) - rules.margin < IDLE * level * allowed {
            continue;
        }
        let offset = tolerance.solid.offset(&point, level * allowed);
        let (mut distance, mut away) = (offset.norm(), shape.axes.tr_mul(&unit(offset)));
        if enters_a_mate {
            // The room between the solid and the mate is the tolerance here.
            let lengths = std::iter::successors(Some(distance), |length| Some(0.8 * length));
            let least = BESIDE_A_MATE * allowed;
            let mut lengths = lengths.take_while(|&length| length > least);
            let room = lengths.find(|length| !is_in_mate(&(point - offset * (1.0 - length / distance))));
            allowed = allowed.min(room.unwrap_or(least));
        } else if allowed == tolerance.general && tolerance.scope.ceiling(&point) < distance {
            (distance, away) = (tolerance.scope.ceiling(&point), shape.local_normal(&local));
        }
        let share = ((distance - rules.margin) / allowed).max(0.0);
        let weight = (0..power.ilog2()).fold((share / level).min(8.0), |weight, _| weight * weight);
        push.load -= load(&shape, &local, &(away * (weight / allowed)));
        (push.weight, push.moment) = (push.weight + weight, push.moment + weight * share);
        if share > worst {
            (worst, member.allowed) = (share, allowed);
        }
    }
    push
}
