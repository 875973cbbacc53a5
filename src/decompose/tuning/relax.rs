//! The constants of relaxing. They only guide the search, as every change is proved.
//!
//! A point's *room* is how far a hull may reach from the solid there. Its *margin* is how far from it the planes
//! aim to pass.

// Groups.

/// The groups that are tried at once while attempts succeed, and while they fail. More mostly clash.
pub const AT_ONCE: [usize; 2] = [2, 4];
/// Among many members, one group is tried for so many.
pub const MEMBERS_PER_GROUP: usize = 10;
/// The first members of a group, which are likely to move. No other group forms around them at the same time.
pub const CORE: usize = 4;
/// The members that a group gains with each of its first retries.
pub const GROUP_GROWTH: usize = 4;
/// How much larger a member ranks for each failed attempt, so that others get their turn.
pub const RETRY_COST: f32 = 4.0;
/// The weight of the distance between middles, which ranks the neighbours that all touch.
pub const CENTRE_WEIGHT: f64 = 0.15;
/// What setting an attempt up costs, in steps.
pub const SETUP_STEPS: usize = 80;

// Samples.

/// The points on a cluster, if its size alone decided. The spacing is a mean of that and the room.
pub const POINTS_PER_CLUSTER: f64 = 80.0;
/// The lattices of the sparse points and of the points to avoid, in spacings. A finer one slows each step more than it saves proofs.
pub const SPARSE: f64 = 1.3;
pub const SPARSE_LIMITS: f64 = 1.4;
/// The dense points in a square of the spacing. With fewer, the proofs find the gaps at a higher cost.
pub const DENSE: f64 = 7.0;
/// The most vertices of the mesh among the dense points of a cluster, for each point that is drawn.
pub const VERTEX_SHARE: f64 = 0.3;
/// The most points that are drawn on one cluster.
pub const MOST_SAMPLES: usize = 4096;
/// How much closer together points to avoid may lie where they gather in a crease.
pub const IN_CREASES: f64 = 0.4;
/// How far apart the points lie that join the sparse ones later, in longest steps.
pub const LATECOMERS: f64 = 0.6;
/// The margins of points to hold and to avoid, in rooms. Narrower ones let the solid out between the samples, and
/// wider ones waste the tolerance.
pub const HOLD_MARGIN: f32 = 0.18;
pub const AVOID_MARGIN: f32 = 0.16;
/// A margin under this many rooms is too narrow for any plane but the point's own wall.
pub const CRAMPED: f32 = 0.03;
/// How rough the outline of a group may be, over its diagonal. Points to avoid beyond it are left out.
pub const OUTLINE: f64 = 0.04;

// Cells.

/// The most planes of a cell. A set of them must fit one word, and cells seldom need half as many.
pub const MOST_PLANES: usize = 40;
/// A wall that clears a point by this many margins is taken without a search for a better plane.
pub const PLAIN_GAP: f32 = 4.0;
/// The share of the way from its cluster to a point to avoid at which a first plane lies.
pub const LEEWAY: f32 = 0.8;
/// The chance that a cell with an intruder gets a new plane in a round. More leaves too little time to turn the old.
pub const BIRTH_RATE: f32 = 0.25;
/// How far the random planes that are tried for an intruder turn from the nearest one, as tangents.
pub const TURNS: [f32; 2] = [0.6, 0.9];
/// The times that the intruder counts against those.
pub const NEWCOMER_WEIGHT: usize = 3;
/// The cosine within which a plane may jump onto a wall, and how much less energy it must have there.
pub const NEAR_WALL: f32 = 0.8;
pub const WALL_GAIN: f32 = 1.3;

// Steps.

/// The longest step of a plane in spacings, where that is more than the room.
pub const STRIDE: f64 = 0.8;
/// How near a point must be for a plane to heed it, in longest steps.
pub const BAND: f32 = 0.25;
/// Points that spread over less than this many longest steps shift a plane more than they turn it.
pub const DAMPING: f32 = 0.8;
/// The least-squares steps in one move. Gathering the points costs more than several of them.
pub const INNER_STEPS: usize = 2;
/// A point with a margin under this many rooms pushes harder, by the square of the ratio.
pub const STIFF: f32 = 0.08;
/// What a wrong point's weight is multiplied by in each round. More makes the planes swing.
pub const GROWTH: f32 = 1.55;
/// The moves of a cell after which its weights fall halfway back to one, and the most that they then are.
pub const MOVES_PER_DECAY: usize = 24;
pub const HEAVIEST: f32 = 1e6;
/// How fast the margins narrow in rounds without progress, and the share of them that is always kept.
pub const NARROWING: f32 = 0.08;
pub const NARROWEST: f32 = 0.2;
/// With this many points wrong, an attempt has half its patience.
pub const FAR_FROM_SETTLED: f32 = 6.0;
/// An attempt ends once its wrong points times its rounds are this many times its patience. Those that succeed
/// get under a few wrong points within a few rounds.
pub const HOPELESS: f32 = 13.0;
/// It also ends after this many steps for each round of its patience.
pub const STEPS_PER_PATIENCE: usize = 30;

// Proofs.

/// The most proofs of one attempt. Most take one or two.
pub const PROOFS: usize = 8;
/// The share of its spare room by which a plane rises before the fragments are shared out.
pub const SPARE_ROOM: f32 = 0.55;
/// The points to hold that are drawn on a fragment which lies in a gap between the cells.
pub const STRAY_SAMPLES: usize = 6;
/// The points to avoid that are sought around the place where a proof fails, and how far off in tolerances.
pub const WITNESSES: usize = 4;
pub const WITNESS_REACH: f64 = 0.7;
/// How much closer to the solid they lie than other points to avoid, in rooms. Without that, the cells would just
/// miss them, and the next proof would fail beside them.
pub const WITNESS_DEPTH: f64 = 0.04;

// A closer fit.

/// The share of the way to the solid by which the points to avoid move, the share of their margins that points
/// then insist on, and the rounds for which that lasts. Harder pressing does not settle again.
pub const SQUEEZE: f32 = 0.6;
pub const SQUEEZE_MARGINS: f32 = 0.5;
pub const SQUEEZE_ROUNDS: usize = 16;
