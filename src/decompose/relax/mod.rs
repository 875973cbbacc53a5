//! Removes hulls by letting their neighbours move.
//!
//! A group of neighbouring clusters becomes cells of a few planes each, which may overlap. There are points
//! that some cell must hold, and points that none may. One cell is taken away, and the wrong points pull and
//! push the planes until none is wrong. The points only guide the search: the group's fragments are then
//! shared out exactly, and a change counts only once its hulls are proved.
//!
//! Several groups are tried at once against the same state, and their changes are made in a fixed order.

mod attempt;
mod cell;
mod cells;
mod group;
mod holding;
mod points;
mod samples;
mod share;
mod spring;
mod targets;

use fastrand::Rng;
use rayon::prelude::*;

use self::attempt::{Aim, Attempt};
use self::group::apart;
use self::samples::{Member, Patch};
use super::context::Context;
use super::model::Cluster;
use super::tuning::relax::*;

/// Clusters that cover the same, and are fewer, down to `goal`.
pub(crate) fn relax(context: &Context, clusters: Vec<Cluster>, goal: usize, rng: &mut Rng) -> Vec<Cluster> {
    if clusters.len() <= goal || !context.relaxes() {
        return clusters;
    }
    let (tolerance, plan) = (&context.tolerance, &context.plan);
    let sampled = |cluster| {
        let member = Member::new(tolerance, cluster);
        (member.patch(tolerance), member)
    };
    let (mut patches, members): (Vec<_>, Vec<_>) =
        clusters.into_par_iter().with_max_len(1).map(sampled).unzip();
    patches.extend(tolerance.flat_faces.iter().map(|face| Patch::new(face.limits())));
    let mut search = Search { context, steps_left: plan.steps * members.len(), members, patches };
    search.remove(goal, rng);
    // A closer fit leaves the cells in other places, from which more may go.
    for cycle in 0..plan.tightenings {
        if cycle > 0 {
            search.remove(goal, rng);
        }
        search.tighten(rng);
    }
    search.members.into_iter().map(|member| member.cluster).collect()
}

struct Search<'a> {
    context: &'a Context<'a>,
    members: Vec<Member>,
    patches: Vec<Patch>,
    steps_left: usize,
}

impl Search<'_> {
    /// Tries to remove each member, the smallest first, until `goal` are left or the steps are spent.
    fn remove(&mut self, goal: usize, rng: &mut Rng) {
        let (plan, mut is_easy) = (&self.context.plan, true);
        self.members.iter_mut().for_each(|member| member.tries = 0);
        while self.members.len() > goal && self.steps_left > 0 {
            // While most attempts succeed, more at once would only clash.
            let at_once = if is_easy { AT_ONCE[0] } else { AT_ONCE[1] };
            let rank =
                |member: &Member| member.cluster.rough.area() * (1.0 + RETRY_COST * member.tries as f32);
            let size = |member: &Member| plan.group + GROUP_GROWTH * member.tries.min(2);
            let groups = apart(
                &self.members,
                self.ranked(plan.tries, rank),
                at_once.max(self.members.len() / MEMBERS_PER_GROUP),
                size,
            );
            let count = self.members.len();
            if !self.attempt(&groups, Aim::Fewer, rng) {
                break;
            }
            is_easy = self.members.len() < count;
        }
    }

    /// Presses each group of members towards the solid once, the largest first.
    fn tighten(&mut self, rng: &mut Rng) {
        self.members.iter_mut().for_each(|member| member.tries = 0);
        loop {
            let firsts =
                self.ranked(usize::from(self.members.len() > 1), |member| -member.cluster.rough.area());
            let groups =
                apart(&self.members, firsts, (self.members.len() / MEMBERS_PER_GROUP).max(1), |_| {
                    self.context.plan.group
                });
            if !self.attempt(&groups, Aim::Closer, rng) {
                break;
            }
        }
    }

    /// The members that have had under `tries`, the lowest in `rank` first.
    fn ranked(&self, tries: usize, rank: impl Fn(&Member) -> f32) -> Vec<usize> {
        let mut open: Vec<usize> =
            (0..self.members.len()).filter(|&at| self.members[at].tries < tries).collect();
        open.sort_by(|&a, &b| rank(&self.members[a]).total_cmp(&rank(&self.members[b])));
        open
    }

    /// Makes an attempt on each group, and keeps the changes that do not clash. False if there is no more to do.
    fn attempt(&mut self, groups: &[Vec<usize>], aim: Aim, rng: &mut Rng) -> bool {
        let Self { context, members, patches, steps_left } = self;
        let seeded: Vec<_> = groups.iter().map(|group| (group, rng.fork())).collect();
        let attempt = |(group, rng): (&Vec<usize>, Rng)| {
            Attempt::new(context, members, group.clone(), patches, aim, rng)
        };
        let mut attempts: Vec<Attempt> = seeded.into_par_iter().with_max_len(1).map(attempt).collect();

        // Proofs are slow, so they are spent only on attempts that are likely not to clash.
        let (mut is_claimed, mut tried) = (vec![false; members.len()], Vec::new());
        let claim = |attempt: &Attempt| {
            let is_free = attempt.wrong == 0 && attempt.moved().all(|at| !is_claimed[at]);
            attempt.moved().for_each(|at| is_claimed[at] |= is_free);
            is_free
        };
        let chosen: Vec<bool> = attempts.iter().map(claim).collect();
        let proved = attempts
            .par_iter_mut()
            .zip(&chosen)
            .with_max_len(1)
            .map(|(attempt, chosen)| chosen.then(|| attempt.proved())?);
        let (changes, mut is_gone, mut fresh): (Vec<_>, _, _) =
            (proved.collect(), vec![false; members.len()], Vec::new());
        let mut starts = Vec::new();
        for ((attempt, change), chosen) in attempts.into_iter().zip(changes).zip(chosen) {
            *steps_left = steps_left.saturating_sub(attempt.cells.steps + SETUP_STEPS);
            starts.extend(attempt.starts);
            match aim {
                Aim::Closer => tried.extend(attempt.group.iter().take(CORE).copied()),
                // Only a near miss is worth another try.
                _ if attempt.wrong > context.plan.near_miss => {
                    tried.extend(std::iter::repeat_n(attempt.group[0], context.plan.tries))
                }
                _ if change.is_none() && (chosen || attempt.wrong > 0) => tried.push(attempt.group[0]),
                _ => {}
            }
            if let Some(change) = change.filter(|change| change.gone.iter().all(|&at| !is_gone[at])) {
                change.gone.iter().for_each(|&at| is_gone[at] = true);
                fresh.extend(change.clusters);
            }
            patches.extend(Some(attempt.witnesses).filter(|limits| !limits.is_empty()).map(Patch::new));
        }
        starts.into_iter().for_each(|(at, planes)| members[at].planes = planes);
        tried.into_iter().for_each(|at| members[at].tries += 1);
        let mut is_gone = is_gone.into_iter();
        members.retain(|_| is_gone.next() == Some(false));
        let member = |cluster| Member {
            tries: usize::from(aim == Aim::Closer),
            ..Member::new(&context.tolerance, cluster)
        };
        members.par_extend(fresh.into_par_iter().map(member));
        !groups.is_empty() && !context.control.is_cancelled()
    }
}
