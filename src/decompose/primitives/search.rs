//! The search for few primitives where hulls are not allowed.
//!
//! From one shape, the most strained are split and all are relaxed, through a fixed series of counts. At each
//! count that could be the answer, the solid is shared out among the shapes, and each is fitted around its share
//! and proved. The best of those is kept, so allowing more shapes does not give a worse result.

use std::sync::Arc;

use rayon::prelude::*;

use super::cover::Cover;
use super::relax::{Layout, Member};
use super::rules::Rules;
use super::tuning::MOST_PARTS;
use super::tuning::search::{
    CLOSING, CLOSING_POWER, CLOSINGS, COARSE_GAP, FINE_GAP, HALVINGS_FOR_CONTACT, HEEDS_CONTACT, MANY_SHAPES,
    NEARLY_FITS, SLACK, STALLED,
};
use super::wrap::closest;
use crate::decompose::context::Context;
use crate::decompose::failure::Failure;
use crate::decompose::model::{Cut, Fragment, Part};
use crate::decompose::tuning::contact::LIFT;
use crate::primitive::{Primitive, excess_bound};
use crate::{Effort, Params};

pub(super) struct Found {
    pub shapes: Vec<Primitive>,
    pub within_tolerance: bool,
}

/// A shape around its share of the solid.
struct Holder {
    shape: Primitive,
    part: Part,
    fits: bool,
}

#[derive(Clone)]
struct Search<'a> {
    context: &'a Context<'a>,
    layout: Layout<'a>,
    whole: Arc<Fragment>,
    /// The steps of one relaxation.
    steps: usize,
    /// Rounds, at each count, of moving shapes from where they are idle to where they are needed.
    exchanges: usize,
}

/// The shapes at one count, and how far they stray.
struct Rung {
    holders: Vec<Holder>,
    excess: f64,
}

pub(super) fn search(context: &Context, rules: &Rules, params: &Params) -> Result<Found, Failure> {
    let (steps, exchanges) = match params.effort {
        Effort::Fast => (10, 0),
        Effort::Default => (16, 3),
        Effort::Best => (40, 4),
    };
    let (whole, allowed) =
        (Arc::new(Fragment::whole(rules.tolerance.solid)), params.max_hulls.unwrap_or(usize::MAX));
    let (fitting, mut rungs) =
        Search { context, layout: Layout::new(rules), whole, steps, exchanges }.climb(allowed)?;
    if let Some(shapes) = fitting {
        return Ok(Found { shapes, within_tolerance: true });
    } else if allowed > MOST_PARTS {
        return Err(Failure::TooManyPrimitives(MOST_PARTS));
    }
    // The number wins over the tolerance and over contact, but not over the mates.
    let mut needed = usize::MAX;
    rungs.sort_by(|a, b| a.excess.total_cmp(&b.excess));
    for Rung { holders, excess } in rungs {
        let within_tolerance = holders.iter().all(|holder| holder.fits);
        let coarse = Rules::new(context, &params.shapes, (excess / rules.tolerance.general).max(1.0));
        let cleared = |holder: &Holder| match rules.enters_a_mate(&holder.shape) {
            true => {
                divided(context, &coarse.loose(), &holder.part, &holder.shape, usize::MAX, &mut { allowed })
            }
            false => Some(vec![flush(&coarse, holder).unwrap_or(holder.shape)]),
        };
        let shapes =
            holders.par_iter().map(cleared).collect::<Option<Vec<_>>>().map(|shapes| shapes.concat());
        match shapes {
            Some(shapes) if shapes.len() <= allowed => return Ok(Found { shapes, within_tolerance }),
            shapes => needed = needed.min(shapes.map_or(2 * allowed, |shapes| shapes.len())),
        }
    }
    context.control.check().map_err(|_| Failure::Cancelled)?;
    Err(Failure::TooFewHulls(needed))
}

/// The count after this one: each up to eight, and then four in every doubling.
fn next_count(count: usize) -> usize {
    count + (1 << count.ilog2().saturating_sub(2))
}

impl Search<'_> {
    fn relax(&mut self, rounds: usize, gaps: [f64; 2]) -> Result<(), Failure> {
        self.layout.relax(rounds * self.steps, gaps);
        self.context.control.check().map_err(|_| Failure::Cancelled)
    }

    /// Splits the most strained shapes until there are `count`.
    fn split_to(&mut self, count: usize) {
        while let added @ 1.. = count.saturating_sub(self.layout.members.len()) {
            let order = self.layout.by_strain();
            self.layout.split(&order[..added.min(order.len())]);
        }
    }

    /// Adds shapes until they fit or are as many as `allowed`. Gives the fewest that keep every promise, if
    /// any do, and the rungs that were near the number.
    fn climb(mut self, allowed: usize) -> Result<(Option<Vec<Primitive>>, Vec<Rung>), Failure> {
        let (rules, most) = (self.layout.rules, allowed.min(MOST_PARTS));
        let (mut fitting, mut rungs, mut earlier) =
            (None::<Settled>, Vec::new(), (MANY_SHAPES / 2, f64::INFINITY));
        self.layout.start();
        for count in
            std::iter::successors(Some(1), |&count| (count < most).then(|| next_count(count).min(most)))
        {
            let fewest = fitting.as_ref().filter(|best| !best.loses_contact).map(|best| best.shapes.len());
            if fewest.is_some_and(|fewest| fewest <= count) {
                break;
            }
            self.spread(count)?;
            let excess = CLOSING * self.layout.level;
            _ = self
                .context
                .control
                .reach(0.1 + 0.7 * (count as f64 / most as f64).max(1.0 / excess).min(1.0) as f32);
            // The error falls no faster than the count rises.
            if allowed > MOST_PARTS && count >= MANY_SHAPES && count as f64 * excess > MOST_PARTS as f64 {
                break;
            }
            let is_stalled = allowed > MOST_PARTS && count >= 2 * earlier.0 && excess > STALLED * earlier.1;
            earlier = if count >= 2 * earlier.0 { (count, excess) } else { earlier };
            // Clearing a mate takes shapes of its own, so then any rung may be the last that leaves room for them.
            let is_late = 2 * count >= most || (allowed <= MOST_PARTS && !rules.tolerance.mates.is_empty());
            if excess <= NEARLY_FITS || is_stalled || is_late {
                let rung = self.clone().closed()?;
                let failing = rung.holders.iter().filter(|holder| !holder.fits).count();
                let fewer = fewest.map_or(most, |fewest| fewest - 1);
                if rung.holders.len() + failing <= fewer && (2 * failing <= count || is_stalled) {
                    let found = settled(self.context, rules, &rung.holders, most);
                    fitting = fitting
                        .into_iter()
                        .chain(found)
                        .min_by_key(|own| (own.loses_contact, own.shapes.len()));
                }
                // Beyond here more shapes would only be spent on contact.
                let is_done = failing == 0 || is_stalled;
                rungs.push(rung);
                if is_done {
                    break;
                }
            }
        }
        Ok((fitting.map(|best| best.shapes), rungs))
    }

    /// Makes the best of `count` shapes, with wide gaps tolerated between them.
    fn spread(&mut self, count: usize) -> Result<(), Failure> {
        for exchange in 0..=if count > 2 { self.exchanges } else { 0 } {
            if exchange > 0 {
                self.layout.thin_out(count.div_ceil(8));
            }
            self.split_to(count);
            // Shapes that are far from fitting do better with no regard for contact.
            if CLOSING * self.layout.level < HEEDS_CONTACT {
                self.layout.align();
            }
            self.relax(1, [COARSE_GAP; 2])?;
        }
        Ok(())
    }

    /// Narrows the gap that is tolerated, samples the places that the exact cover shows to be open, and fits
    /// each shape around its share.
    fn closed(mut self) -> Result<Rung, Failure> {
        let middle = (COARSE_GAP * FINE_GAP).sqrt();
        if CLOSING * self.layout.level > NEARLY_FITS {
            self.layout.members.iter_mut().for_each(|member| member.motion.locked = [false; 3]);
        }
        self.layout.power = CLOSING_POWER;
        self.relax(3, [COARSE_GAP, middle])?;
        self.share_out(4.0 * SLACK);
        let mut best: Option<Rung> = None;
        for round in 0..CLOSINGS {
            self.relax(2, [if round == 0 { middle } else { 2.0 * FINE_GAP }, FINE_GAP])?;
            let rung = self.rung();
            let fits = rung.holders.iter().all(|holder| holder.fits);
            best = best.filter(|best| !fits && best.excess <= rung.excess).or(Some(rung));
            if fits {
                break;
            }
        }
        best.ok_or(Failure::Cancelled)
    }

    fn rung(&mut self) -> Rung {
        let (shares, rules) = (self.share_out(SLACK), self.layout.rules);
        let holder = |(member, fragments): (&Member, Vec<Arc<Fragment>>)| {
            let part = Some(Part::from_iter(fragments)).filter(|part| !part.is_empty())?;
            let shape = member.shape.refitted(&part.points()).thickened(rules.sheet_thickness);
            Some(Holder { shape, part, fits: rules.loose().allow(&shape, 0.0) })
        };
        let holders: Vec<Holder> = self.layout.members.par_iter().zip(shares).filter_map(holder).collect();
        let Rules { tolerance, margin, .. } = rules;
        let shapes: Vec<Primitive> = holders.iter().map(|holder| holder.shape.grown(*margin)).collect();
        let precision = SLACK * tolerance.general;
        let excess =
            excess_bound(tolerance.solid, &shapes, precision, f64::INFINITY, *margin, tolerance.scope);
        Rung { holders, excess: excess - margin }
    }

    /// Each shape's share of the solid. Points that no shape holds become samples.
    fn share_out(&mut self, slack: f64) -> Vec<Vec<Arc<Fragment>>> {
        let (tolerance, shapes, level) =
            (&self.layout.rules.tolerance, self.layout.shapes(), self.layout.level);
        let slack = |point: &_| slack * level * tolerance.at(point);
        let cover =
            Cover { solid: tolerance.solid, shapes: &shapes, slack: &slack, widest_gap: f64::INFINITY };
        let shares = cover.share_out(&self.whole).unwrap_or_default();
        self.layout.add_samples(shares.iter().filter_map(|share| Some((share.stray?, share.shape))));
        let mut parts = vec![Vec::new(); shapes.len()];
        shares.into_iter().for_each(|share| parts[share.shape].push(share.fragment));
        parts
    }
}

/// Shapes that all fit.
struct Settled {
    shapes: Vec<Primitive>,
    loses_contact: bool,
}

/// At most `most` shapes, which keep the promises of contact where a few more can.
fn settled(context: &Context, rules: &Rules, holders: &[Holder], most: usize) -> Option<Settled> {
    let settle = |holder: &Holder| {
        let Holder { shape, part, .. } = holder;
        let needs_care = rules.kinds.iter().any(|kind| kind.has_edges())
            && (!holder.fits || rules.crossed_planes(shape, 0.0).next().is_some());
        let in_contact =
            needs_care.then(|| divided(context, rules, part, shape, HALVINGS_FOR_CONTACT, &mut { most }));
        let loses_contact = matches!(in_contact, Some(None));
        let shapes = in_contact.flatten().or_else(|| match holder.fits {
            true => Some(vec![*shape]),
            false => divided(context, &rules.loose(), part, shape, usize::MAX, &mut { most }),
        });
        Some((shapes?, loses_contact))
    };
    let (shapes, losses): (Vec<_>, Vec<_>) =
        holders.par_iter().with_max_len(1).map(settle).collect::<Option<_>>()?;
    Some(Settled { shapes: shapes.concat(), loses_contact: losses.contains(&true) })
        .filter(|own| own.shapes.len() <= most)
}

/// A shape in the place of one that crosses a plane, if it does not and strays no farther than the others.
fn flush(rules: &Rules, holder: &Holder) -> Option<Primitive> {
    rules.crossed_planes(&holder.shape, 0.0).next().filter(|_| holder.shape.kind.has_edges())?;
    closest(rules, &holder.part, &[holder.shape.axis(2)])
}

/// Shapes around `part` that keep the rules, after at most so many `halvings` in a row and `cuts` in all.
fn divided(
    context: &Context,
    rules: &Rules,
    part: &Part,
    like: &Primitive,
    halvings: usize,
    cuts: &mut usize,
) -> Option<Vec<Primitive>> {
    let points = part.points();
    let same_pose = like.refitted(&points).thickened(rules.sheet_thickness);
    let whole = Some(same_pose).filter(|shape| rules.allow(shape, 0.0));
    if let Some(shape) = whole.or_else(|| closest(rules, part, &[like.axis(2)])) {
        return Some(vec![shape]);
    }
    if part.bounds.diagonal() < 0.5 * rules.sheet_thickness || context.control.is_cancelled() {
        return None;
    }
    let halvings = halvings.checked_sub(1)?;
    *cuts = cuts.checked_sub(1)?;
    // What lies under a flat face can be flush with it, once it is parted from what stands beside that.
    let crossed = rules.crossed_planes(&same_pose, 0.0).find(|plane| part.straddles(plane, LIFT));
    let cut = crossed.map_or_else(|| Cut::halving(&points), |plane| Cut::at(plane.raised(0.5 * LIFT)));
    let halves = part.cut(rules.tolerance.solid, &cut);
    let halves = halves.iter().filter(|half| !half.is_empty());
    let shapes: Option<Vec<_>> =
        halves.map(|half| divided(context, rules, half, like, halvings, cuts)).collect();
    Some(shapes?.concat())
}
