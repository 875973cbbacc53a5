//! Bonds to the world.

use super::{Asset, Bond, Chunk, ChunkId};
use crate::error::require;
use crate::geometry::{Bounds, EPSILON, Vec3};
use crate::{Plane, Region, Result};

/// Which support chunks the world holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Anchor {
    /// Those that reach below a height.
    Below {
        /// The direction in which height is measured.
        up: [f64; 3],
        /// The height.
        height: f64,
    },
    /// Those with a vertex, or their centroid, inside a region.
    Inside(Region),
}

impl Asset {
    /// The same asset, with a bond to the world for each support chunk that `anchor` picks and that
    /// has none yet. Such a bond is at the chunk's centroid, and has the area of a face of a cube of
    /// the chunk's volume.
    ///
    /// # Errors
    ///
    /// [`Error::BadArgument`](crate::Error::BadArgument) if a number is bad, or no chunk is picked.
    pub fn anchored(&self, anchor: &Anchor) -> Result<Self> {
        let down = match *anchor {
            Anchor::Below { up, .. } => -Vec3::from(Plane::new(up, 0.0)?.normal()),
            Anchor::Inside(region) => region.validate().map(|()| -Vec3::y())?,
        };
        let is_picked = |id: &ChunkId| {
            let Chunk { mesh, mass, .. } = &self.chunks()[id.0];
            let corners = mesh.triangles().as_flattened().iter().map(|&vertex| mesh.position(vertex));
            let rounding = EPSILON * mesh.bounds().diagonal();
            corners.chain([mass.center.into()]).any(|point| match *anchor {
                Anchor::Below { height, .. } => -down.dot(&point) < height - rounding,
                Anchor::Inside(region) => {
                    let (core, radius) = region.rounded_box();
                    core.gap(&Bounds::of([&point])) <= radius
                }
            })
        };
        let mut picked: Vec<ChunkId> = self.supports().filter(is_picked).collect();
        require(!picked.is_empty(), "anchor", "no support chunk reaches it")?;
        picked.retain(|&id| self.node(id).bonds.iter().all(|bond| self.bonds()[bond.0].other.is_some()));
        let bond = |id: ChunkId| {
            let mass = self.chunks()[id.0].mass;
            Bond::new(id, None, down.into(), mass.volume.cbrt().powi(2), mass.center)
        };
        self.with_more_bonds(picked.into_iter().map(bond).collect())
    }
}
