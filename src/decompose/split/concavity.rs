//! A part's concavity, as the chords between its points that stray from the solid.
//!
//! No hull may hold both ends of such a chord, so a good plane leaves few on either side. Unlike a
//! volume, this ignores hollows that the tolerance forgives, and a whole direction is ranked in one
//! pass with no hull built.

use fastrand::Rng;

use crate::decompose::fit::{Misfit, Tolerance};
use crate::decompose::model::Part;
use crate::decompose::tuning::split::{BRIDGE_SHARE, DEEPEST_CHORD, SHALLOWEST_CHORD, SLABS, WITNESS_SHARE};
use crate::geometry::{HalfSpace, Vec3, random_direction, unit};
use crate::hull::Polytope;
use crate::mesh::Sample;

#[derive(Clone, Copy)]
pub(crate) struct Chord {
    pub ends: [u16; 2],
    pub weight: f32,
}

pub(crate) struct Chords {
    /// The first `on_surface` are spread evenly by area.
    pub samples: Vec<Sample>,
    pub on_surface: usize,
    /// Their weights add up to one.
    pub chords: Vec<Chord>,
}

/// What a plane leaves on each side: the weight of chords, and the share of the surface.
#[derive(Clone, Copy, Default)]
pub(crate) struct Remainder {
    pub concavity: [f32; 2],
    pub share_below: f32,
}

impl Remainder {
    pub fn total(&self) -> f64 {
        f64::from(self.concavity[0] + self.concavity[1])
    }
}

impl Chords {
    pub fn new(
        tolerance: &Tolerance,
        part: &Part,
        hull: &Polytope,
        misfit: &Misfit,
        count: usize,
        rng: &mut Rng,
    ) -> Self {
        let samples = part.sample(count, rng);
        let mut set = Self { on_surface: samples.len(), samples, chords: Vec::new() };
        let weight = |share: f32| (share - SHALLOWEST_CHORD as f32).clamp(0.0, DEEPEST_CHORD as f32).sqrt();
        let weigh = |point: Vec3| weight(tolerance.share_at(&point) as f32);

        let points: Vec<_> = set.samples.iter().map(|sample| sample.point.cast::<f32>().push(0.0)).collect();
        let (mut between, mut places, mut shares) = (Vec::with_capacity(4 * count), Vec::new(), Vec::new());
        // Below the voxels' size a try may be an exact query.
        let tries = if tolerance.solid.resolves(tolerance.general) { 16 } else { 5 };
        for _ in 0..tries {
            let first = between.len();
            places.clear();
            for _ in 0..set.on_surface {
                // One random number is enough for both ends and the place between them.
                let bits = rng.u64(..);
                let ends = [0, 16]
                    .map(|shift| ((usize::from((bits >> shift) as u16) * set.on_surface) >> 16) as u16);
                let (a, b) = (points[usize::from(ends[0])], points[usize::from(ends[1])]);
                places.push((a + (b - a) * (0.25 + f32::from((bits >> 32) as u16) / 131_072.0)).into());
                between.push(Chord { ends, weight: 0.0 });
            }
            tolerance.shares_at(&places, &mut shares);
            // Whether a chord strays is a toss-up, so a branch would be mispredicted.
            let mut kept = first;
            for (tried, &share) in (first..).zip(&shares) {
                between[kept] = Chord { weight: weight(share), ..between[tried] };
                kept += usize::from(share > SHALLOWEST_CHORD as f32);
            }
            between.truncate(kept);
            if kept >= 3 * count {
                break;
            }
        }
        set.add(between, 1.0);

        let mut bridges = Vec::new();
        for face in hull.living() {
            for [from, to] in
                [[0, 1], [1, 2], [2, 0]].map(|edge| edge.map(|corner| face.corners[corner] as usize))
            {
                let (a, b) = (hull.points[from], hull.points[to]);
                let weight =
                    if from < to { weigh(a.lerp(&b, 0.35)).max(weigh(a.lerp(&b, 0.65))) } else { 0.0 };
                if weight > 0.0 && bridges.len() < count {
                    bridges.push(set.chord(a, b, weight));
                }
            }
        }
        set.add(bridges, BRIDGE_SHARE);

        // Short chords through the known excess make sure that something is cut, if the rest miss it.
        let through = (0..8).map(|_| {
            let (direction, facing) = (random_direction(rng), misfit.facing.unwrap_or_default());
            let reach = unit(direction - facing * facing.dot(&direction)) * misfit.excess.distance;
            set.chord(misfit.excess.point - reach, misfit.excess.point + reach, 1.0)
        });
        let through = through.collect();
        set.add(through, WITNESS_SHARE);

        let total: f32 = set.chords.iter().map(|chord| chord.weight).sum();
        set.chords.iter_mut().for_each(|chord| chord.weight /= total);
        set
    }

    fn chord(&mut self, a: Vec3, b: Vec3, weight: f32) -> Chord {
        let first = self.samples.len() as u16;
        self.samples.extend([a, b].map(|point| Sample { point, normal: Vec3::zeros() }));
        Chord { ends: [first, first + 1], weight }
    }

    fn add(&mut self, chords: Vec<Chord>, share: f32) {
        let total: f32 = chords.iter().map(|chord| chord.weight).sum();
        self.chords
            .extend(chords.into_iter().map(|chord| Chord { weight: chord.weight * share / total, ..chord }));
    }

    pub fn direction(&self, chord: &Chord) -> Vec3 {
        unit(self.samples[usize::from(chord.ends[1])].point - self.samples[usize::from(chord.ends[0])].point)
    }

    /// The remainders at the `SLABS - 1` planes evenly between `low` and `high` along `normal`.
    pub fn sweep(&self, normal: &Vec3, low: f64, high: f64) -> [Remainder; SLABS - 1] {
        let scale = SLABS as f64 / (high - low);
        let slab = |sample: &Sample| {
            (((normal.dot(&sample.point) - low) * scale) as i32).clamp(0, SLABS as i32 - 1) as u8
        };
        let slabs: Vec<u8> = self.samples.iter().map(slab).collect();
        let (mut ending, mut starting, mut counts) = ([0f32; SLABS], [0f32; SLABS], [0f32; SLABS]);
        for chord in &self.chords {
            let [a, b] = chord.ends.map(|end| usize::from(slabs[usize::from(end)]) % SLABS);
            ending[a.max(b)] += chord.weight;
            starting[a.min(b)] += chord.weight;
        }
        slabs[..self.on_surface].iter().for_each(|&slab| counts[usize::from(slab) % SLABS] += 1.0);
        let mut remainders = [Remainder::default(); SLABS - 1];
        let (mut below, mut above, mut count) = (0.0, 0.0, 0.0);
        for slab in 0..SLABS - 1 {
            below += ending[slab];
            count += counts[slab];
            above += starting[SLABS - 1 - slab];
            remainders[slab].concavity[0] = below;
            remainders[slab].share_below = count / self.on_surface.max(1) as f32;
            remainders[SLABS - 2 - slab].concavity[1] = above;
        }
        remainders
    }

    /// The remainder at one plane. A sample within `band` of it goes where its triangle will.
    pub fn at(&self, plane: &HalfSpace, band: f64) -> Remainder {
        let side = |sample: &Sample| {
            let height = plane.height(&sample.point);
            let lean = if height.abs() > band { height } else { -sample.normal.dot(&plane.normal) };
            i8::from(lean > 0.0) - i8::from(lean < 0.0)
        };
        let sides: Vec<i8> = self.samples.iter().map(side).collect();
        let below = sides[..self.on_surface].iter().filter(|&&side| side < 0).count();
        let mut remainder =
            Remainder { concavity: [0.0; 2], share_below: below as f32 / self.on_surface.max(1) as f32 };
        for chord in &self.chords {
            let [a, b] = chord.ends.map(|end| sides[usize::from(end)]);
            remainder.concavity[0] += if a + b == -2 || (a, b) == (0, 0) { chord.weight } else { 0.0 };
            remainder.concavity[1] += if a + b == 2 { chord.weight } else { 0.0 };
        }
        remainder
    }
}
