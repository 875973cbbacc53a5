//! What each shell of a mesh encloses. This is the one definition of the solid.
//!
//! Holes get covers, and shells that a cover joins become one. Each shell is then a sheet, a cavity of
//! the shell around it, or a solid of its own. No shell's inside depends on an unrelated one.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::SHEET_THICKNESS;
use super::closure::covers;
use super::tree::Tree;
use super::winding::{Counts, Group, UP};
use crate::geometry::{Bounds, DisjointSets, EPSILON, Vec3, area_vector};
use crate::mesh::{Surface, one_side_if_closed, orient, shells_by_edges, shells_by_vertices, unmatched};

/// The points of a shell that are tried to find the shell around it.
const PROBES: usize = 7;

/// What counts as solid, besides the triangles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Inside {
    /// What they enclose, and what that seals off.
    Filled,
    /// Only what they enclose.
    WithCavities,
    Nothing,
}

/// A surface whose groups of triangles are each closed and wound outward, apart from its sheets.
#[derive(Default)]
pub(crate) struct Enclosure {
    pub surface: Surface,
    /// The group of each triangle. Those past the end are in [`Group::CLOSED`].
    pub groups: Vec<Group>,
    /// The triangles from this one on are covers, and not the mesh's own.
    pub first_cover: usize,
    pub shells: usize,
}

#[derive(Clone, Copy)]
struct Shell {
    bounds: Bounds,
    area: f64,
    cover_area: f64,
    /// Negative if the shell faces its own hollow.
    volume: f64,
    /// The width of its widest cover, if it has any.
    opening: Option<f64>,
    is_flipped: bool,
    /// `None` if it is left out.
    group: Option<Group>,
}

impl Shell {
    const EMPTY: Self = Self {
        bounds: Bounds::EMPTY,
        area: 0.0,
        cover_area: 0.0,
        volume: 0.0,
        opening: None,
        is_flipped: false,
        group: Some(Group::SHEET),
    };

    fn has_two_sides(&self) -> bool {
        self.volume.abs() <= 0.1 * EPSILON * self.area
    }

    /// Whether it has two sides, or its covers all but lie on it.
    fn is_sheet(&self) -> bool {
        let is_thin = self.volume.abs() <= SHEET_THICKNESS * self.bounds.diagonal() * self.cover_area;
        self.has_two_sides() || (is_thin && self.cover_area > 0.5 * self.area)
    }

    fn flip(&mut self) {
        (self.volume, self.is_flipped) = (-self.volume, !self.is_flipped);
    }
}

impl Enclosure {
    /// For a welded `surface` with a diagonal of one. A shell that faces its own hollow is a room if it has
    /// an opening wider than `tolerance`, and else is taken to be inside out.
    pub fn of(mut surface: Surface, inside: Inside, tolerance: f64) -> Self {
        if inside == Inside::Nothing {
            // The caller's winding says which side is the front.
            return Self::of_parts(Surface::default(), surface);
        }
        let open = orient(&mut surface);
        let (first_cover, vertices) = (surface.triangles.len(), surface.positions.len());
        let (mut labels, count) = match open.is_empty() {
            true => shells_by_vertices(&surface.triangles, vertices),
            false => shells_by_edges(&surface.triangles, vertices, |_| true),
        };
        let mut shells = match open.is_empty() {
            true => vec![Shell::EMPTY; count],
            false => close(&mut surface, &open, &mut labels, count),
        };
        let mut whole = Self { surface, first_cover, ..Self::default() };
        whole.measure(&labels, &mut shells);

        let is_wide_open = |shell: &Shell| shell.opening.is_some_and(|width| width > tolerance);
        turn_outward(&mut shells, is_wide_open);
        let mut order: Vec<usize> = (0..shells.len()).filter(|&at| !shells[at].is_sheet()).collect();
        order.sort_by(|&a, &b| shells[b].volume.abs().total_cmp(&shells[a].volume.abs()));
        let mut members = vec![Vec::new(); shells.len()];
        let is_doubtful: Vec<bool> =
            shells.iter().map(|own| own.volume < 0.0 || own.has_two_sides()).collect();
        for (triangle, &label) in labels.iter().enumerate().filter(|(_, label)| is_doubtful[**label as usize])
        {
            members[label as usize].push(triangle);
        }
        let around = whole.shells_around(&labels, order.get(1..).unwrap_or_default(), &members);
        for at in order {
            let (shell, wide) = (shells[at], is_wide_open(&shells[at]));
            // An open hollow completes only a shell that is open too, as the inside of a hut does.
            let holds = |&(host, share): &(usize, f64)| {
                let is_solid = shells[host].volume > 0.0 && shells[host].group != Some(Group::SHEET);
                is_solid && if wide { share > 0.5 && is_wide_open(&shells[host]) } else { share == 1.0 }
            };
            let hosts = around[at].iter().copied().filter(holds).map(|(host, _)| shells[host]);
            let host = hosts.min_by(|a, b| a.volume.total_cmp(&b.volume));
            shells[at].group = match host {
                Some(_) if !wide && inside == Inside::Filled => None,
                Some(host) => host.group,
                None if wide && shell.volume < 0.0 => continue,
                None => {
                    if shell.volume < 0.0 {
                        shells[at].flip();
                    }
                    Some(if shell.opening.is_some() { Group::own(at) } else { Group::CLOSED })
                }
            };
        }

        let mut sides = Vec::new();
        for (shell, members) in shells.iter_mut().zip(&members) {
            if inside == Inside::Filled
                && shell.has_two_sides()
                && let Some(side) = one_side_if_closed(&whole.surface, members)
            {
                sides.extend(side);
                shell.group = None;
                whole.shells += 1;
            }
        }
        whole.arranged(&labels, &shells, sides)
    }

    /// A `solid` that is known to be closed and wound outward, and `sheets`.
    pub fn of_parts(mut solid: Surface, sheets: Surface) -> Self {
        let mut groups = vec![Group::CLOSED; solid.triangles.len()];
        solid.append(sheets);
        groups.resize(solid.triangles.len(), Group::SHEET);
        Self { first_cover: groups.len(), surface: solid, groups, shells: 1 }
    }

    fn measure(&self, labels: &[u32], shells: &mut [Shell]) {
        const RUN: usize = 4096;
        let sums = |(run, labels): (usize, &[u32])| {
            let (mut next, mut sums) = (run * RUN, Vec::new());
            for labels in labels.chunk_by(|a, b| a == b) {
                let mut sum = Shell::EMPTY;
                for triangle in next..next + labels.len() {
                    let corners = self.surface.corners(triangle);
                    let normal = area_vector(&corners);
                    sum.bounds = sum.bounds.union(&Bounds::of(&corners));
                    sum.volume += normal.dot(&corners[0]) / 3.0;
                    *(if triangle < self.first_cover { &mut sum.area } else { &mut sum.cover_area }) +=
                        normal.norm();
                }
                next += labels.len();
                sums.push((labels[0], sum));
            }
            sums
        };
        for (label, sum) in labels.par_chunks(RUN).enumerate().flat_map_iter(sums).collect::<Vec<_>>() {
            let shell = &mut shells[label as usize];
            shell.bounds = shell.bounds.union(&sum.bounds);
            shell.volume += sum.volume;
            shell.area += sum.area;
            shell.cover_area += sum.cover_area;
        }
    }

    /// For each of the `inner` shells that has its `members` listed, the others that wind around it, each with
    /// the share of it that they hold.
    fn shells_around(
        &self,
        labels: &[u32],
        inner: &[usize],
        members: &[Vec<usize>],
    ) -> Vec<Vec<(usize, f64)>> {
        let mut probes = vec![Vec::new(); members.len()];
        for &shell in inner {
            let own = members[shell].iter().step_by(members[shell].len() / PROBES + 1);
            let probe = |[a, b, c]: [Vec3; 3]| a * 0.31 + b * 0.33 + c * 0.36;
            probes[shell].extend(own.map(|&triangle| probe(self.surface.corners(triangle))));
        }
        let mut above = Bounds::of(probes.iter().flatten());
        if above.min.x > above.max.x {
            return vec![Vec::new(); members.len()];
        }
        above.max.z = f64::INFINITY;
        let near: Vec<usize> = (0..labels.len())
            .into_par_iter()
            .filter(|&triangle| Bounds::of(&self.surface.corners(triangle)).gap(&above) == 0.0)
            .collect();
        let tree = Tree::new(Surface::soup(near.iter().map(|&triangle| self.surface.corners(triangle))));
        let around = |(shell, probes): (usize, &Vec<Vec3>)| {
            let mut found = Vec::new();
            for probe in probes {
                let mut counts = Counts::default();
                tree.for_each_above(probe, UP, |triangle, sign| {
                    counts.add(Group::own(labels[near[tree.source(triangle)]] as usize), sign)
                });
                found.extend(counts.shells().filter(|&other| other != shell));
            }
            found.sort_unstable();
            found
                .chunk_by(|a, b| a == b)
                .map(|own| (own[0], own.len() as f64 / probes.len() as f64))
                .collect()
        };
        probes.par_iter().enumerate().map(around).collect()
    }

    /// The triangles as their shells are to be, after some closed ones that come `first`. Sheets lose their covers.
    fn arranged(mut self, labels: &[u32], shells: &[Shell], first: Vec<[u32; 3]>) -> Self {
        self.shells += shells.iter().filter(|shell| shell.group.is_some()).count();
        if shells.iter().all(|shell| shell.group == Some(Group::CLOSED) && !shell.is_flipped) {
            return self;
        }
        self.groups = vec![Group::CLOSED; first.len()];
        let (old, first_cover) = (std::mem::replace(&mut self.surface.triangles, first), self.first_cover);
        self.first_cover = self.groups.len();
        for (index, ([a, b, c], &label)) in old.into_iter().zip(labels).enumerate() {
            let shell = &shells[label as usize];
            if let Some(group) = shell.group.filter(|&group| index < first_cover || group != Group::SHEET) {
                let is_turned = shell.is_flipped && group != Group::SHEET;
                self.surface.triangles.push(if is_turned { [a, c, b] } else { [a, b, c] });
                self.groups.push(group);
                self.first_cover += usize::from(index < first_cover);
            }
        }
        self
    }
}

/// Turns a mesh that is inside out as a whole. Its shells that cannot be rooms must show that, by outweighing
/// the others or by siding with most of them. If those others face outward, they stay as they are.
fn turn_outward(shells: &mut [Shell], is_wide_open: impl Fn(&Shell) -> bool) {
    let (wide, narrow): (Vec<&Shell>, Vec<_>) =
        shells.iter().filter(|shell| !shell.is_sheet()).partition(|shell| is_wide_open(shell));
    let [of_wide, of_narrow] = [&wide, &narrow].map(|own| own.iter().map(|shell| shell.volume).sum::<f64>());
    let majority: f64 = wide.iter().chain(&narrow).map(|shell| shell.volume.signum()).sum();
    if of_narrow + of_wide.abs() < 0.0 || (of_narrow < 0.0 && of_wide < 0.0 && majority < 0.0) {
        shells.iter_mut().filter(|shell| of_wide < 0.0 || !is_wide_open(shell)).for_each(Shell::flip);
    }
}

/// Adds covers over the `open` edges, and joins the shells that they link. There were `count` labels.
fn close(surface: &mut Surface, open: &[[u32; 2]], labels: &mut Vec<u32>, count: usize) -> Vec<Shell> {
    let mut is_on_rim = vec![false; surface.positions.len()];
    open.iter().for_each(|&[from, _]| is_on_rim[from as usize] = true);
    // Each shell has rim points of its own, so that rims which only touch are traced apart.
    let (mut numbers, mut ends, mut edges) = (FxHashMap::default(), Vec::new(), Vec::new());
    for (&[a, b, c], &shell) in surface.triangles.iter().zip(&*labels) {
        for edge in
            [[a, b], [b, c], [c, a]].iter().filter(|edge| edge.iter().all(|&end| is_on_rim[end as usize]))
        {
            edges.push(edge.map(|vertex| {
                *numbers.entry((shell, vertex)).or_insert_with(|| {
                    ends.push((shell, vertex));
                    ends.len() as u32 - 1
                })
            }));
        }
    }
    let points: Vec<Vec3> = ends.iter().map(|&(_, vertex)| surface.positions[vertex as usize]).collect();
    let (mut sets, mut openings) = (DisjointSets::new(count), Vec::new());
    for cover in covers(&points, unmatched(edges)) {
        for triangle in cover.triangles {
            let [(shell, a), (second, b), (third, c)] = triangle.map(|end| ends[end as usize]);
            sets.join(shell, second);
            sets.join(shell, third);
            surface.triangles.push([a, b, c]);
            labels.push(shell);
            openings.push((shell, cover.width));
        }
    }
    let (joined, count) = sets.into_labels();
    labels.iter_mut().for_each(|label| *label = joined[*label as usize]);
    let mut shells = vec![Shell::EMPTY; count];
    for (shell, width) in openings {
        let opening = &mut shells[joined[shell as usize] as usize].opening;
        *opening = Some(opening.map_or(width, |widest| widest.max(width)));
    }
    shells
}
