//! The shapes of a level. Instances of one shape at one scale share their polyhedra.

use std::collections::btree_map::{BTreeMap, Entry};

use super::{Union, pose_of};
use crate::Result;
use crate::geometry::{Rigid, Trs, Vec3};
use crate::scene::sharing::rounded;
use crate::scene::{Instance, Level};

/// A level as one shape of all that is static, so that bodies cross its seams smoothly, and one for each body.
#[derive(Clone)]
#[non_exhaustive]
pub struct LevelShapes {
    /// In the world's frame. There is none if everything moves.
    pub fixed: Option<Union>,
    /// For each part of that shape, the index of its instance.
    pub instances: Vec<usize>,
    /// One for each of the level's bodies, in that body's frame.
    pub bodies: Vec<Union>,
}

impl LevelShapes {
    /// The shapes of `level`.
    ///
    /// # Errors
    ///
    /// [`Error::InObject`](crate::Error::InObject) if a shape is too large or too small for `f32`.
    pub fn new(level: &Level) -> Result<Self> {
        let key = |own: &Instance| (own.shape, own.scale.map(|scale| rounded(scale).to_bits()));
        let (mut shared, mut members) = (BTreeMap::new(), vec![Vec::new(); level.bodies().len() + 1]);
        for (at, own) in level.instances().iter().enumerate() {
            if let Entry::Vacant(new) = shared.entry(key(own)) {
                let shape = level.shapes()[own.shape].transformed(&Trs::scaling(own.scale.into()));
                let centre = shape.mass_properties().center;
                new.insert((
                    Union::new(&shape, centre).map_err(|error| error.in_object(&own.name))?,
                    Vec3::from(centre),
                ));
            }
            members[own.body.map_or(0, |body| body + 1)].push(at);
        }
        let union = |members: &Vec<usize>, frame: Rigid| {
            Union::placed(members.iter().map(|&at| &level.instances()[at]).map(|own| {
                let (union, centre) = &shared[&key(own)];
                (pose_of(&(frame.inv_mul(&own.pose.rigid()) * Rigid::from(*centre))), union)
            }))
        };
        let count = |at: usize| level.shapes()[level.instances()[at].shape].hulls().len();
        let bodies = members[1..].iter().zip(level.bodies()).map(|(own, body)| union(own, body.pose.rigid()));
        Ok(Self {
            fixed: (!members[0].is_empty()).then(|| union(&members[0], Rigid::identity())).transpose()?,
            instances: members[0].iter().flat_map(|&at| std::iter::repeat_n(at, count(at))).collect(),
            bodies: bodies.collect::<Result<_>>()?,
        })
    }
}
