//! Fragments that are treated as one body, whether or not their hull fits.

use std::sync::Arc;

use fastrand::Rng;

use super::cut::Cut;
use super::fragment::Fragment;
use crate::geometry::{Bounds, DisjointSets, EPSILON, HalfSpace, Vec3, area_vector, unit};
use crate::hull::Cloud;
use crate::mesh::Sample;
use crate::solid::Solid;

#[derive(Clone)]
pub(crate) struct Part {
    pub fragments: Vec<Arc<Fragment>>,
    pub cloud: Cloud,
    pub bounds: Bounds,
}

impl FromIterator<Arc<Fragment>> for Part {
    fn from_iter<I: IntoIterator<Item = Arc<Fragment>>>(fragments: I) -> Self {
        let mut part = Self { fragments: Vec::new(), cloud: Cloud::default(), bounds: Bounds::EMPTY };
        part.extend(fragments);
        part
    }
}

impl Part {
    pub fn of(fragment: Fragment) -> Self {
        Self::from_iter([Arc::new(fragment)])
    }

    pub fn whole(solid: &Solid) -> Self {
        Self::of(Fragment::whole(solid))
    }

    pub fn extend(&mut self, fragments: impl IntoIterator<Item = Arc<Fragment>>) {
        for fragment in fragments {
            self.cloud.append(&fragment.cloud);
            self.bounds = self.bounds.union(&fragment.bounds);
            self.fragments.push(fragment);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.fragments.is_empty()
    }

    /// The points whose hull is the part's.
    pub fn points(&self) -> Vec<Vec3> {
        self.fragments.iter().flat_map(|fragment| fragment.points()).collect()
    }

    pub fn triangle_count(&self) -> usize {
        self.fragments.iter().map(|fragment| fragment.surface.triangles.len()).sum()
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.fragments.iter().flat_map(|fragment| fragment.surface.iter())
    }

    /// The area of the solid's surface that the part holds.
    pub fn area(&self) -> f64 {
        self.fragments.iter().map(|fragment| fragment.area()).sum()
    }

    /// The way that the part's triangles face, unless some face against it.
    pub fn front(&self) -> Option<Vec3> {
        let front = unit(self.triangles().map(|corners| area_vector(&corners)).sum());
        let against: f64 =
            self.triangles().map(|corners| (-area_vector(&corners).dot(&front)).max(0.0)).sum();
        (front != Vec3::zeros() && against < 0.1 * self.area()).then_some(front)
    }

    /// About `count` points, spread evenly over that surface.
    pub fn sample(&self, count: usize, rng: &mut Rng) -> Vec<Sample> {
        let (density, mut owed, mut samples) =
            (count as f64 / self.area(), 0.5, Vec::with_capacity(2 * count));
        for fragment in &self.fragments {
            let share = owed + density * fragment.area();
            owed = share.fract();
            samples.extend(fragment.surface.samples(fragment.running_areas(), share as usize, rng));
        }
        samples
    }

    /// Whether the part reaches over `depth` to both sides of `plane`.
    pub fn straddles(&self, plane: &HalfSpace, depth: f64) -> bool {
        plane.both_sides().iter().all(|side| side.height(&self.cloud.support(&side.normal).1) > depth)
    }

    /// What there is of the part below and above `cut`.
    pub fn cut(&self, solid: &Solid, cut: &Cut) -> [Self; 2] {
        let mut halves = [(); 2].map(|()| Self::from_iter([]));
        for fragment in &self.fragments {
            // A face that lies in the plane may still belong to the other side.
            let holds = |side: &HalfSpace| side.height(&fragment.cloud.support(&side.normal).1) < -cut.band;
            match cut.plane.both_sides().iter().position(holds) {
                Some(half) => halves[half].extend([fragment.clone()]),
                None => halves
                    .iter_mut()
                    .zip(fragment.cut(solid, cut))
                    .for_each(|(half, fragment)| half.extend(fragment.map(Arc::new))),
            }
        }
        halves
    }

    /// The part in groups that do not touch.
    pub fn islands(self, solid: &Solid) -> Vec<Self> {
        if let [fragment] = &self.fragments[..] {
            return fragment
                .islands(solid)
                .map_or_else(|| vec![self.clone()], |islands| islands.into_iter().map(Self::of).collect());
        }
        let mut sets = DisjointSets::new(self.fragments.len());
        for (a, fragment) in (0..).zip(&self.fragments) {
            let touching =
                (0..a).filter(|&b| fragment.bounds.gap(&self.fragments[b as usize].bounds) < 100.0 * EPSILON);
            touching.for_each(|b| sets.join(a, b));
        }
        let (labels, count) = sets.into_labels();
        let mut islands = vec![Self::from_iter([]); count];
        self.fragments
            .into_iter()
            .zip(labels)
            .for_each(|(fragment, label)| islands[label as usize].extend([fragment]));
        islands
    }
}
