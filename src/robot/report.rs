//! What was done to a robot, and how its colliders meet each other.

use serde::Serialize;

use crate::Warning;

/// The figures of a [`Robot`](super::Robot).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Every link, each after its parent.
    pub links: Vec<LinkReport>,
    /// The hulls of all the links.
    pub hulls: usize,
    /// The pairs of links that a simulator should not test against each other.
    pub excluded: Vec<Exclusion>,
    /// The random poses that were tried.
    pub samples: usize,
    /// Those in which the colliders of some pair touch, though its meshes are over a millimetre apart.
    pub false_contacts: usize,
    /// The pairs that did so, the most frequent first.
    pub false_pairs: Vec<FalseContact>,
    /// The poses in which the visuals of some pair cross, and a simulator would find no contact.
    pub missed_contacts: usize,
    /// The pairs that did so, the most frequent first.
    pub missed_pairs: Vec<FalseContact>,
    /// Likely mistakes.
    pub warnings: Vec<Warning>,
    /// The time from the meshes, once read, to the finished hulls.
    pub seconds: f64,
    /// The time that the random poses took.
    pub sampling_seconds: f64,
}

/// The figures of one link.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LinkReport {
    /// The name of the link, or of the body in MJCF.
    pub name: String,
    /// What its hulls were made from.
    pub source: Source,
    /// The triangles of that.
    pub triangles: usize,
    /// The number of hulls and primitives.
    pub hulls: usize,
    /// The vertices of the hulls.
    pub vertices: usize,
    /// As [`Decomposition::error`](crate::Decomposition::error).
    pub error: f64,
    /// The tolerance.
    pub tolerance: f64,
    /// Whether that was met.
    pub within_tolerance: bool,
    /// Whether the hulls are finer in places, to keep clear of another link.
    pub refined: bool,
}

/// What a link's hulls were made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Source {
    /// Its visual shapes.
    Visual,
    /// Its collision shapes.
    Collision,
    /// It keeps the colliders that it had, if any.
    Kept,
}

/// Two links that should not collide with each other.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Exclusion {
    /// Their names.
    pub links: [String; 2],
    /// Why not.
    pub reason: Reason,
}

/// Why two links are excluded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// At most one moving joint lies between them, or a constraint ties them together.
    Adjacent,
    /// In nearly every pose their meshes are within a millimetre.
    Touching,
    /// One lies within the solid of the other, as a part in its housing does.
    Enclosed,
    /// Their colliders touch in nearly every pose though their meshes do not, and the settings allow no finer ones.
    Inseparable,
}

/// Two links whose colliders and meshes disagree about a contact.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FalseContact {
    /// Their names.
    pub links: [String; 2],
    /// In how many of the random poses.
    pub poses: usize,
}
