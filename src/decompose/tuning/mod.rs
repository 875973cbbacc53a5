//! The tuned constants of the search for hulls, by stage, each with what bounds it.
//!
//! Most trade time against the number of hulls. Those that a promise rests on say so. Lengths are shares
//! of the diagonal unless they are said to be in tolerances.

mod plan;
pub(crate) mod relax;

pub(crate) use plan::Plan;

/// How far from one plane a flat face may stray. Files often keep only five or six digits, and more
/// would take a gentle curve for a face.
pub(crate) const FLATNESS: f64 = 2e-5;

pub(crate) mod pipeline {
    use crate::solid::NARROW_MISS;

    /// The search works to this share of the tolerance. Any more, and what it accepts could fail the
    /// last check.
    pub const HEADROOM: f64 = NARROW_MISS - 0.001;
    /// A fit this close is exact. It must exceed the band of a cut along a flat face several times.
    pub const EXACT: f64 = 2e-4;
    /// The share of the tolerance by which the reported error may exceed the true one, besides 2% of
    /// itself. Less takes more steps, and the manual promises 2%.
    pub const ERROR_PRECISION: f64 = 0.019;
}

pub(crate) mod max_hulls {
    /// The first tolerance that is tried, times the number of hulls. Most models need a coarser one.
    pub const FIRST_GUESS: f64 = 0.1;
    /// Under this multiple of the tolerance, an ordinary search may still meet the number.
    pub const NEAR_ENOUGH: f64 = 1.08;
    /// The merged clusters, over the number asked for, from which relaxing just gets there.
    pub const SURPLUS: f64 = 1.5;
    /// Relaxing is worth its time between these multiples of that many clusters.
    pub const WORTH_RELAXING: [f64; 2] = [0.9, 1.3];
    /// The count falls about as fast as the tolerance rises. Steps go by this power of the surplus, as
    /// one that falls short leaves a better start than one that overshoots.
    pub const CAUTION: f64 = 0.7;
    /// The most by which the tolerance changes in one step.
    pub const LONGEST_STEP: f64 = 3.0;
    /// Each least step is this power of the last, as a count may stand still over a wide range.
    pub const HASTE: f64 = 1.2;
}

pub(crate) mod floor {
    /// The points that are drawn for each hull sought. Fewer miss a table's leg.
    pub const POINTS_PER_HULL: usize = 4;
    /// The points from which a set is grown. A poor first point spoils one.
    pub const STARTS: usize = 3;
}

pub(crate) mod low_poly {
    /// With more triangles an exact fit is rare, and its search costs more than a grid.
    pub const MOST_TRIANGLES: usize = 256;
    /// The most hulls that are sought. More can seldom be shown to be the fewest.
    pub const MOST_HULLS: usize = 6;
    /// The voxels' size. They need only tell islands apart, as the triangles answer all else.
    pub const SPACING: f64 = 0.06;
}

pub(crate) mod contact {
    /// The tangent of the push that a firm pose survives: 5°. Less would count the facets of a round side.
    pub const PUSH: f64 = 0.0875;
    /// The cosine within which poses are the same: 0.1°, well under the promised tilt.
    pub const SAME_POSE: f64 = 1.0 - 1.5e-6;
    /// The cosine within which a body has come back: 0.5°. A scanned base has several facets that close,
    /// and more would count the facets of a ball.
    pub const COMES_BACK: f64 = 0.99996;
    /// How far the hull that suggests poses may lie inside the true one. A push raises the centre of a
    /// squat body by several times this.
    pub const ROUGH_OUTLINE: f64 = 0.004;
    /// Up to this many poses are all kept. Each takes a face of the hulls.
    pub const FEW_POSES: usize = 12;
    /// Beyond that a pose must end `LIKELY` of this many drops. Fewer drops would lose one pose in twenty.
    pub const DROPS: usize = 400;
    pub const LIKELY: usize = 10;
    /// The least area of a large face. The manual promises 2%, and smaller ones cost hulls.
    pub const LARGE_FACE: f64 = 0.0195;
    /// The samples that fall on such a face. With fewer it could be missed.
    pub const SAMPLES_PER_FACE: f64 = 12.0;
    /// How far a large face may stray from its plane. With `LIFT` it must stay under the promised 0.1%.
    pub const FACE_BAND: f64 = 1.5e-4;
    /// How far a hull may stand over a flat face. It must hold half a sheet's thickness.
    pub const LIFT: f64 = 8e-4;
    /// The same in tolerances, where that is more. The manual promises a twentieth.
    pub const COARSE_LIFT: f64 = 0.04;
    /// The share of the gap to a mate that hulls leave free, at the mate's corners, at least and at most. The
    /// manual promises two thirds. A narrower range takes more triangles, and a wider one more hulls.
    pub const FREE_GAP: f64 = 0.68;
    pub const LEAST_FREE_GAP: f64 = 0.668;
    pub const MOST_FREE_GAP: f64 = 0.7;
    /// A face is kept clear where a ball of this radius can touch it, as the manual promises.
    pub const RIM_BALL: f64 = 0.06;
    /// A face narrower than this, from which the surface rises gently, is a facet of a curve. Keeping those
    /// clear would take a hull for each, and wider ones are floors.
    pub const FACET_WIDTH: f64 = 0.09;
    /// The cosines of a gentle rise. Over 37° it is a wall, and under 4° the same floor with a fall.
    pub const GENTLE: std::ops::Range<f64> = 0.8..0.9976;
    /// The lines that keep a face clear. With fewer a hull slips between them, and each costs a search.
    pub const CELLS_PER_FACE: f64 = 1200.0;
    /// The least and the most that they lie apart.
    pub const CELL_SIZES: [f64; 2] = [0.006, 0.015];
    /// Away from a face's border, a point to avoid stands on one line in so many each way.
    pub const INNER_LIMITS: usize = 6;
}

pub(crate) mod model {
    /// With fewer triangles, the two halves of a cut are made sooner than a thread takes one up.
    pub const WORTH_A_THREAD: usize = 1000;
    /// The most corners of a hull from which a point is sighted. Fewer let more hopeless merges through
    /// to the fit test.
    pub const SIGHT_LINES: usize = 24;
}

pub(crate) mod fit {
    /// How far points may stand out of a rough hull before it is refined unasked, in tolerances. Less
    /// adds faces to every hull, and more leaves too many faces to be tested twice.
    pub const SLACK: f64 = 0.2;
    /// A point to avoid lies at this share of the room, as a proof fails even where a hull only comes close.
    pub const LIMIT_SHARE: f64 = 0.985;
}

pub(crate) mod split {
    /// From this depth on, every other cut is a plain halving, which is sure to make headway. Ordinary
    /// models end well above it.
    pub const PATIENCE: usize = 24;
    /// At this depth a part is left for the last stage to mend or report. The finest tolerance ends above
    /// it, and the stack not far below.
    pub const DEEPEST: usize = 128;
    /// About how many triangles may be cut only to compare finalists. More slows the first cuts of a
    /// dense mesh, which no second thread can share.
    pub const TRIANGLES_PER_CHOICE: usize = 10_000;
    /// What each side that still does not fit adds to a finalist's cost. More shaves off small ends.
    pub const UNFINISHED_COST: f64 = 0.3;
    /// A cut that leaves under this share of the concavity often finishes both sides.
    pub const NEARLY_DONE: f64 = 0.3;
    /// A turned direction must be this much cheaper to count, as less is the samples' noise.
    pub const TURN_GAIN: f64 = 0.005;
    /// How much cheaper a cut ranks that takes the hull off a flat face. With more, small faces are
    /// cut along before the large hollows are parted.
    pub const CLEARING_BONUS: f64 = 0.2;
    /// Offsets tried along each direction. More are closer together than the samples.
    pub const SLABS: usize = 32;
    /// A chord counts from this depth, in tolerances: hollows that are nearly too deep add up, and
    /// those much shallower are forgiven.
    pub const SHALLOWEST_CHORD: f64 = 0.45;
    /// Beyond this a deeper chord counts no more, as one cut parts it all the same.
    pub const DEEPEST_CHORD: f64 = 3.0;
    /// The weight of the hull's own edges beside the surface's chords. They show thin features that
    /// the samples miss, but must not outvote them.
    pub const BRIDGE_SHARE: f32 = 0.1;
    /// The weight of the known excess, which need only decide where nothing else does.
    pub const WITNESS_SHARE: f32 = 0.05;
    /// Up to this many triangles, every one is looked at for flat faces. Beyond it the samples are
    /// fewer, and stand in.
    pub const FEW_TRIANGLES: usize = 160;
    /// The flat faces that are ranked for one cut. Smaller ones seldom win.
    pub const MOST_FLAT_CUTS: usize = 12;
}

pub(crate) mod merge {
    use crate::geometry::Vec3;

    /// Among this few clusters far pairs are tried too, such as the two ends of a crossed bar. The
    /// cost grows with the square.
    pub const FEW_CLUSTERS: usize = 24;
    /// How much more a merge along each axis is taken to cost. It must outweigh the noise among equal
    /// neighbours, and not a real difference in fit.
    pub const LEANING: Vec3 = Vec3::new(0.0, 0.5, 1.0);
}

pub(crate) mod finish {
    /// How often a hull that bulges too far is trimmed before its cluster is halved instead. Each trim
    /// spends vertices, so many never settle.
    pub const TRIMS: usize = 12;
    /// The same during the search, for hulls made by collapsing. These already shun the excess, so more
    /// seldom help.
    pub const QUICK_TRIMS: usize = 2;
    /// A rough hull with this many times the vertices that are allowed may not fit with those, and is tried. A
    /// lower figure refuses parts that the last stage could have finished.
    pub const ROUND: f64 = 1.5;
    /// A rough hull with more vertices than this is too round to fit with those `allowed`. One in ten would.
    pub fn hopeless(allowed: usize) -> usize {
        (2 * allowed + 4).max(allowed * allowed / 5 + 1)
    }
    /// How often a part or a hull that breaks the limits is halved before it is divided into cones. The
    /// count doubles each time, and deeper than this the size is not what is wrong.
    pub const DEEPEST_HALVING: usize = 8;
    /// How often a part that breaks the limits is halved again before it may stand over a flat face. A
    /// sheet would need six halvings to be stout enough for PhysX.
    pub const HALVINGS_FOR_CONTACT: usize = 2;
    /// The vertices of a hull that is yet to be grown or divided. Fewer use up the tolerance, and more
    /// make more cones.
    pub const ROOMY_VERTICES: usize = 64;
    /// How far beyond the margin a grown corner may stand, as a share of it. This comes out of the
    /// tolerance, and less takes more vertices than a hull has.
    pub const CORNER_ALLOWANCE: f64 = 0.1;
    /// A body may come out of faces that are this share of its front. Trimming it for the underside of
    /// every sunken pebble would leave a floor no body.
    pub const NEGLIGIBLE_EXIT: f64 = 0.01;
    /// The most trims of a body. Each may add a polygon, and the limits allow as few as 16.
    pub const BODY_TRIMS: usize = 8;
}

pub(crate) mod partition {
    /// The concave edges whose planes are ranked for one cut. Each is ranked against all the others.
    pub const EDGES_TRIED: usize = 48;
    /// What crossing a concave edge costs, in edges removed. The two halves are often removed by cuts that
    /// are needed anyway, so it is less than one.
    pub const CROSSING_COST: f64 = 0.4;
    /// What a cut between two faces costs over one along a face. It only breaks ties, in favour of blocks.
    pub const MITRE_COST: f64 = 0.2;
}
