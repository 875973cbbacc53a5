//! The constants of the search for primitives, each with what bounds it. Lengths are shares of the diagonal.

/// The most parts without hulls. Far more would take minutes, and no engine or planner wants them.
pub const MOST_PARTS: usize = 4096;

pub mod wrap {
    /// A kind that is dearer for an engine must be smaller by this factor to win. A capsule around a thin
    /// rod is larger than the cylinder by more.
    pub const SAME_VOLUME: f64 = 1.0001;
    /// The same beside a sphere. A capsule around a faceted ball is smaller by less.
    pub const SAME_AS_SPHERE: f64 = 1.01;
    /// The points on which axes are compared. With fewer, a wheel's rim looks like a box.
    pub const OUTLINE_POINTS: usize = 64;
    /// The largest flat faces whose normals are tried as axes.
    pub const FLAT_AXES: usize = 3;
    /// The triangles from which those are found, on a dense mesh.
    pub const FACES_SAMPLED: usize = 512;
    /// The points at which a shape is looked at before it is proved.
    pub const PROBES: usize = 64;
}

pub mod recognise {
    /// How deep a facet may lie under a round surface, over the radius. An octagon's lie at 0.076.
    pub const FACET_DEPTH: f64 = 0.08;
    /// How far a vertex may lie from that surface, over the radius. A scanned fruit strays farther.
    pub const ON_SURFACE: f64 = 0.005;
    /// How far a flat face may lie from a primitive's. Files often keep five digits.
    pub const FLUSH: f64 = 1e-4;
    /// The share of the area that must be facets. The rest may be bevels, or the stub of an axle.
    pub const FACETED_AREA: f64 = 0.8;
    /// The cosine of the sharpest edge within a smooth patch. It admits an octagon's.
    pub const SMOOTH: f64 = 0.7;
    /// A curved patch with fewer triangles is noise. Half of an octagon's side has this many.
    pub const FEWEST_FACETS: usize = 8;
    /// A patch that is under this many tolerances across needs no part of its own. A scan has hundreds.
    pub const SMALLEST_PATCH: f64 = 1.5;
    /// The patches that are looked at, largest first. Every pair of them may be compared.
    pub const MOST_PATCHES: usize = 256;
    /// How far a recognised shape may grow to take in its seams, in tolerances. Less takes more cuts.
    pub const SEAM_SLACK: f64 = 0.01;
    /// What lies farther than this many tolerances from all of them is something else.
    pub const WIDEST_GAP: f64 = 0.1;
}

pub mod cover {
    /// Among more shapes than this a large fragment is simply halved, which keeps the cuts balanced.
    pub const FEW_SHAPES: usize = 6;
    /// Fragments with more triangles are worth a thread.
    pub const WORTH_A_THREAD: usize = 64;
}

/// Lengths here are shares of the error that the shapes have at the time.
pub mod relax {
    /// Points of the surface that pull on the shapes. With fewer, gaps open between them.
    pub const LEAST_SAMPLES: usize = 3000;
    pub const SAMPLES_PER_SHAPE: usize = 60;
    /// Points of a shape that are pushed back in each step.
    pub const PROBES: std::ops::RangeInclusive<usize> = 24..=160;
    /// Probes nearer to the solid than this push too little to count.
    pub const IDLE: f64 = 0.6;
    /// A step, over the gap that is tolerated. Longer ones shake the shapes, and shorter ones stall.
    pub const STRIDE: f64 = 0.5;
    /// A sample pulls on all shapes that are within this of being its nearest, so that an idle one takes
    /// over from a strained one.
    pub const SHARING: f64 = 0.5;
    /// The least tolerance beside a mate, over the usual one. Shapes that still enter it are cut afterwards.
    pub const BESIDE_A_MATE: f64 = 0.2;
    /// The power of the distance that a push grows with at first. With more, a few probes shake the shapes.
    pub const POWER: u32 = 8;
    /// Steps between searches for the shapes' neighbours.
    pub const STEPS_PER_SURVEY: usize = 8;
}

/// These are shares of the error that the shapes have at the time.
pub mod regroup {
    /// Halves that stray farther than this are no gain, as with the two halves of a ball in boxes.
    pub const HALVES_STRAY: f64 = 1.1;
    /// How far a new shape may stray that is laid on the surface.
    pub const TANGENT_STRAYS: f64 = 0.8;
}

pub mod search {
    /// From so many shapes on, the search ends if twice as many leave over `STALLED` of the error.
    pub const MANY_SHAPES: usize = 64;
    pub const STALLED: f64 = 0.9;
    /// The gap that is tolerated while shapes are added, and at the end, as shares of the error.
    pub const COARSE_GAP: f64 = 0.2;
    pub const FINE_GAP: f64 = 0.015;
    /// The error once the gaps are closed, over that with coarse gaps.
    pub const CLOSING: f64 = 1.15;
    /// The power of the pushes while the gaps are closed. With less, lone corners stay far out.
    pub const CLOSING_POWER: u32 = 32;
    /// How far a shape may grow beyond need to close the last gaps, as a share of the error.
    pub const SLACK: f64 = 0.02;
    /// Shapes that seem to stray no more than this many tolerances are worth a proof. The estimate is that rough.
    pub const NEARLY_FITS: f64 = 1.25;
    /// The rounds of closing the last gaps, of which the best is kept.
    pub const CLOSINGS: usize = 3;
    /// Shapes that stray under this many tolerances are turned to lie flush with flat faces.
    pub const HEEDS_CONTACT: f64 = 2.0;
    /// The halvings that a part may take to keep resting planes and flat faces.
    pub const HALVINGS_FOR_CONTACT: usize = 7;
}
