//! Joins tiles and blocks whose union is convex.
//!
//! Two convex parts have a convex union if they share a whole face, and each lies behind all the other's faces.
//! A round joins whole rows of such parts along one direction, so that rows become strips and strips become slabs.

use rayon::prelude::*;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::geometry::{Bounds, DisjointSets, HalfSpace, Trs, Vec3, mean};
use crate::hull::HullLimits;
use crate::{Decomposition, Hull, MassProperties, Primitive, ShapeKind};

/// Parts count as snapped together if they miss by less than this share of their tolerance: 0.5 mm by default.
const SNAP: f64 = 0.01;
/// Corners that stand out by less than this share of that are noise.
const NOISE: f64 = 0.1;
/// Directions are taken in the order of their angles to this one, which favours no axis and no diagonal.
const ASKEW: Vec3 = Vec3::new(0.81, 0.22, 0.54);

/// One convex part in the world.
pub(super) struct Block {
    /// The instances that it stands for.
    pub members: Vec<usize>,
    /// Only blocks with the same settings are joined.
    pub settings: usize,
    pub hull: Hull,
    pub primitive: Option<Primitive>,
    pub mass: MassProperties,
    /// How far it reaches from the solid.
    pub error: f64,
    snap: f64,
    /// Each face's plane and middle.
    faces: Vec<(HalfSpace, Vec3)>,
}

impl Block {
    /// The block of an instance that is one hull or one box.
    pub fn of(member: usize, settings: usize, shape: &Decomposition, trs: &Trs) -> Option<Self> {
        let ([_], [primitive]) = (shape.hulls(), shape.primitives()) else { return None };
        if primitive.is_some_and(|own| own.kind != ShapeKind::Box) {
            return None;
        }
        let mut placed = shape.transformed(trs);
        let hull = placed.hulls.pop()?;
        let snap = (SNAP * placed.tolerance).min(0.1 * hull.radii().1[0]);
        let (primitive, mass, error) = (placed.primitives[0], placed.mass, placed.error);
        Some(Self {
            members: vec![member],
            settings,
            faces: faces(&hull),
            hull,
            primitive,
            mass,
            error,
            snap,
        })
    }

    /// Whether `other` lies behind every face but the one that they share.
    fn holds_beyond(&self, shared: usize, other: &Self) -> bool {
        let mut others = self.faces.iter().enumerate().filter(|(face, _)| *face != shared);
        others.all(|(_, (plane, _))| {
            other.hull.vertices().iter().all(|&point| plane.height(&point.into()) <= self.snap)
        })
    }

    /// The union of a row, if it keeps the `limits`. `seams` are the faces of each block that lie within it.
    fn of_row(row: &[(&Self, &[usize])], limits: &HullLimits) -> Option<Self> {
        let blocks = || row.iter().map(|(block, _)| *block);
        let (first, snap) = (row[0].0, blocks().map(|block| block.snap).fold(f64::MAX, f64::min));
        let points: Vec<Vec3> = blocks().flat_map(|block| block.hull.points()).collect();
        let hull = Hull::around(&points, NOISE * snap).filter(|hull| limits.allow(hull))?;
        let primitive = match first.primitive {
            Some(own) => Some(own.refitted(&points))
                .filter(|all| all.volume() <= (1.0 + SNAP) * hull.volume())
                .map(Some)?,
            None => None,
        };
        // Small misses add up along a row that bends, so the whole is checked again.
        let (height, mut depth) = (hull.height(), 0.0f64);
        for (block, seams) in row {
            let outer = block.faces.iter().enumerate().filter(|(face, _)| !seams.contains(face));
            let over = |point: &Vec3| primitive.map_or_else(|| height(point), |own| own.height(point));
            depth = outer.map(|(_, (_, middle))| -over(middle)).fold(depth, f64::max);
        }
        drop(height);
        (depth <= snap).then(|| Self {
            members: blocks().flat_map(|block| &block.members).copied().collect(),
            settings: first.settings,
            mass: MassProperties::sum(blocks().map(|block| block.mass)),
            error: blocks().map(|block| block.error).fold(0.0, f64::max) + depth,
            faces: faces(&hull),
            hull,
            primitive,
            snap,
        })
    }
}

fn faces(hull: &Hull) -> Vec<(HalfSpace, Vec3)> {
    // Unlike the mean of its corners, a face's centroid does not move if an edge has one more corner on it.
    let middle = |polygon: &[u32]| {
        let ring = hull.ring(polygon);
        let fan = ring.windows(2).skip(1).map(|edge| [ring[0], edge[0], edge[1]]);
        let weighed = fan.map(|corners| (mean(&corners), crate::geometry::area_vector(&corners).norm()));
        let (moment, area) =
            weighed.fold((Vec3::zeros(), 0.0), |(sum, all), (own, area)| (sum + own * area, all + area));
        if area > 0.0 { moment / area } else { Bounds::of(&ring).centre() }
    };
    hull.planes().into_iter().zip(hull.polygons().map(middle)).collect()
}

/// The same space in fewer blocks. `limits` has an entry for each of their settings.
pub(super) fn joined(mut blocks: Vec<Block>, limits: &[HullLimits]) -> Vec<Block> {
    loop {
        let (rows, seams) = rows(&blocks);
        let union = |row: &Vec<usize>| {
            let row: Vec<(&Block, &[usize])> = row.iter().map(|&at| (&blocks[at], &seams[at][..])).collect();
            Block::of_row(&row, &limits[row[0].0.settings])
        };
        let unions: Vec<Option<Block>> = rows.par_iter().map(union).collect();
        if unions.iter().all(Option::is_none) {
            return blocks;
        }
        let mut left: Vec<Option<Block>> = blocks.into_iter().map(Some).collect();
        for (row, union) in rows.iter().zip(unions).filter(|(_, union)| union.is_some()) {
            row.iter().for_each(|&at| left[at] = None);
            left[row[0]] = union;
        }
        blocks = left.into_iter().flatten().collect();
    }
}

/// The rows of two or more blocks, and the faces at which each block meets the others in its row.
fn rows(blocks: &[Block]) -> (Vec<Vec<usize>>, Vec<Vec<usize>>) {
    let normal = |(block, face): (usize, usize)| blocks[block].faces[face].0.normal;
    let all =
        (0..blocks.len()).flat_map(|block| (0..blocks[block].faces.len()).map(move |face| (block, face)));
    let middle = |(block, face): (usize, usize)| <[f64; 3]>::from(blocks[block].faces[face].1);
    // Of two faces that meet, one looks along any direction and the other against it.
    let (ahead, behind): (Vec<_>, Vec<_>) = all.partition(|&own| normal(own).dot(&ASKEW) > 0.0);
    let tree = RTree::bulk_load(behind.into_iter().map(|own| GeomWithData::new(middle(own), own)).collect());
    let partner = |&own: &(usize, usize)| {
        let block = &blocks[own.0];
        let near = tree.locate_within_distance(middle(own), block.snap * block.snap).map(|found| found.data);
        let fits = |&other: &(usize, usize)| {
            let theirs = &blocks[other.0];
            other.0 != own.0
                && (block.settings, block.primitive.is_some())
                    == (theirs.settings, theirs.primitive.is_some())
                && normal(own).dot(&normal(other)) < -0.9999
                && block.holds_beyond(own.1, theirs)
                && theirs.holds_beyond(other.1, block)
        };
        Some([own, near.filter(fits).min()?])
    };
    let mut pairs: Vec<[(usize, usize); 2]> = ahead.par_iter().filter_map(partner).collect();
    pairs.sort_by(|a, b| normal(b[0]).dot(&ASKEW).total_cmp(&normal(a[0]).dot(&ASKEW)));

    let (mut sets, mut seams) = (DisjointSets::new(blocks.len()), vec![Vec::new(); blocks.len()]);
    for pair in pairs {
        let is_free = |(block, face): (usize, usize)| {
            seams[block].iter().all(|&taken| normal((block, taken)).dot(&normal((block, face))) < -0.9999)
        };
        if pair.into_iter().all(is_free) {
            pair.into_iter().for_each(|(block, face)| seams[block].push(face));
            sets.join(pair[0].0 as u32, pair[1].0 as u32);
        }
    }
    let (labels, count) = sets.into_labels();
    let mut rows = vec![Vec::new(); count];
    labels.into_iter().enumerate().for_each(|(block, label)| rows[label as usize].push(block));
    rows.retain(|row| row.len() > 1);
    (rows, seams)
}
