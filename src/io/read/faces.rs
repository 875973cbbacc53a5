//! Triangles for polygons that come as arrays, cut as those of a file are.

use super::builder::MAX_CORNERS;
use super::polygon::triangulate;
use crate::geometry::Vec3;
use crate::mesh::check_coordinates;
use crate::{Error, Result};

/// `corners` holds the vertices of each polygon in turn, and `sizes` how many each has. Each triangle is
/// three places in `corners`.
pub fn triangulate_faces(positions: &[[f64; 3]], corners: &[u32], sizes: &[u32]) -> Result<Vec<[usize; 3]>> {
    check_coordinates(positions)?;
    let total: u64 = sizes.iter().map(|&size| u64::from(size)).sum();
    if total != corners.len() as u64 {
        let problem = format!("they add up to {total}, but the faces have {} corners", corners.len());
        return Err(Error::argument("sizes", problem));
    }
    let (mut triangles, mut first) = (Vec::new(), 0);
    for (face, size) in sizes.iter().map(|&size| size as usize).enumerate() {
        let bad = |problem: String| Error::argument("faces", format!("face {face} {problem}"));
        if !(3..=MAX_CORNERS).contains(&size) {
            return Err(bad(format!("has {size} corners, but needs from 3 to {MAX_CORNERS}")));
        }
        let ring = &corners[first..first + size];
        if let Some(vertex) = ring.iter().find(|&&vertex| vertex as usize >= positions.len()) {
            return Err(bad(format!("uses vertex {vertex}, but there are only {}", positions.len())));
        }
        let place = |vertex: u32| Vec3::from(positions[vertex as usize]);
        let points: Vec<Vec3> = ring.iter().map(|&vertex| place(vertex) - place(ring[0])).collect();
        triangles.extend(triangulate(&points, &[]).into_iter().map(|own| own.map(|corner| first + corner)));
        first += size;
    }
    Ok(triangles)
}
