//! Which clusters are worked on together.

use super::samples::Member;
use crate::decompose::model::Cluster;
use crate::decompose::tuning::relax::*;
use crate::geometry::{EPSILON, Vec3, mean};

/// The member `first` and those nearest to it, in that order and `size` in all.
pub(super) fn neighbourhood(members: &[Member], first: usize, size: usize) -> Vec<usize> {
    let own = &members[first].cluster;
    let (corners, centre) = (own.part.cloud.extremes(), mean(&own.rough.polytope.points));
    let nearest = |among: Vec<usize>, count: usize, distance: &dyn Fn(&Cluster) -> f64| {
        let mut near: Vec<_> =
            among.into_iter().map(|at| (distance(&members[at].cluster).to_bits(), at)).collect();
        if near.len() > count {
            near.select_nth_unstable(count);
            near.truncate(count);
        }
        near.sort_unstable();
        near.into_iter().map(|(_, at)| at).collect::<Vec<_>>()
    };
    let others = (0..members.len()).filter(|&other| other != first).collect();
    let by_boxes = nearest(others, 3 * size, &|other| other.part.bounds.gap(&own.part.bounds));
    let by_hulls = nearest(by_boxes, size - 1, &|other| {
        let height = |point: &Vec3| other.rough.height(point).max(EPSILON);
        corners.iter().map(height).fold(f64::MAX, f64::min) + CENTRE_WEIGHT * height(&centre)
    });
    [first].into_iter().chain(by_hulls).collect()
}

/// At most `count` groups, around the earliest of the `firsts` that do not lie close to an earlier one.
pub(super) fn apart(
    members: &[Member],
    firsts: Vec<usize>,
    count: usize,
    size: impl Fn(&Member) -> usize,
) -> Vec<Vec<usize>> {
    let mut is_close = vec![false; members.len()];
    let group = |first: usize| {
        let group = (!is_close[first]).then(|| neighbourhood(members, first, size(&members[first])))?;
        group.iter().take(CORE).for_each(|&near| is_close[near] = true);
        Some(group)
    };
    firsts.into_iter().filter_map(group).take(count).collect()
}
