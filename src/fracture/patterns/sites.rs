//! Where the Voronoi cells are.

use fastrand::Rng;

use super::voronoi::Metric;
use crate::fracture::params::Pattern;
use crate::geometry::{Bounds, Frame, Vec3, argmax, random_direction, shuffle, unit};
use crate::mesh::position_key;
use crate::slice::Body;
use crate::solid::Winding;

/// Points drawn for each site. The one farthest from the sites so far is taken.
const CHOICES: usize = 6;
/// Misses after which a point is taken from the surface, as a thin mesh has hardly any inside.
const PATIENCE: usize = 100;
/// After this many points in a row from the surface, the inside is given up.
const MOST_MISSES: usize = 8;
/// Among thousands of sites, evenness shows less than the time it takes, so only these last count.
const RECENT: usize = 2000;

pub(super) fn distinct(given: &[[f64; 3]]) -> Vec<Vec3> {
    let mut seen = rustc_hash::FxHashSet::default();
    given.iter().filter(|site| seen.insert(position_key(site))).map(|&site| site.into()).collect()
}

/// Draws points from a body.
struct Source {
    bounds: Bounds,
    frame: Frame,
    solid: Winding,
    /// Shuffled.
    on_surface: Vec<Vec3>,
    misses: usize,
}

impl Source {
    fn new(body: &Body, count: usize, rng: &mut Rng) -> Self {
        let bounds = body.bounds();
        let frame = Frame::around(&bounds);
        let solid = Winding::of_body(&body.bare(|point| frame.local(point)));
        let samples = solid.tree.surface.sample(count, rng);
        let mut on_surface: Vec<Vec3> = samples.iter().map(|sample| frame.world(&sample.point)).collect();
        shuffle(rng, &mut on_surface);
        Self { bounds, frame, solid, on_surface, misses: 0 }
    }

    fn draw(&mut self, pattern: &Pattern, rng: &mut Rng) -> Option<Vec3> {
        let guess = |_| match pattern {
            // Half the tries are drawn around the impact, at every scale from its radius up.
            Pattern::Impact { point, radius } if rng.bool() => {
                let reach = radius * f64::from(1 << rng.u32(..4)) * rng.f64();
                Vec3::from(*point) + random_direction(rng) * reach
            }
            _ => self.bounds.min + self.bounds.size().map(|side| side * rng.f64()),
        };
        let tries = if self.misses > MOST_MISSES { 0 } else { PATIENCE };
        let inside = (0..tries).map(guess).find(|point| self.solid.holds(&self.frame.local(point)));
        self.misses = if inside.is_some() { 0 } else { self.misses + 1 };
        let point = inside.or_else(|| self.on_surface.pop())?;
        let Pattern::Glass { normal } = pattern else { return Some(point) };
        let normal = unit((*normal).into());
        Some(point - normal * normal.dot(&(point - self.bounds.centre())))
    }
}

/// Up to `count` distinct sites in the body, as evenly spread as the pattern wants them.
pub(super) fn spread(
    body: &Body,
    pattern: &Pattern,
    metric: &Metric,
    count: usize,
    rng: &mut Rng,
) -> Vec<Vec3> {
    let mut source = Source::new(body, CHOICES * count, rng);
    let (mut sites, mut squeezed) = (Vec::with_capacity(count), Vec::<Vec3>::with_capacity(count));
    for _ in 0..count {
        let with_room = |point: Vec3| {
            let own = metric.squeezed(&point);
            let distances = squeezed.iter().rev().take(RECENT).map(|site| (site - own).norm_squared());
            let nearest = distances.fold(f64::MAX, |a, b| if a < b { a } else { b }).sqrt();
            match pattern {
                Pattern::Impact { point: hit, radius } => {
                    (point, nearest / (point - Vec3::from(*hit)).norm().max(*radius))
                }
                _ => (point, nearest),
            }
        };
        let choices = (0..CHOICES).filter_map(|_| source.draw(pattern, rng)).map(with_room);
        if let Some((site, _)) = argmax(choices, |(_, room)| *room).filter(|(_, room)| *room > 0.0) {
            squeezed.push(metric.squeezed(&site));
            sites.push(site);
        }
    }
    sites
}
