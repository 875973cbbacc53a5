//! Checks a hull that was stored, so that damaged data cannot cause a panic later.

use super::Hull;
use crate::mesh::check_coordinates;

#[derive(serde::Deserialize)]
pub(super) struct Unchecked {
    vertices: Vec<[f64; 3]>,
    triangles: Vec<[u32; 3]>,
    polygons: Vec<Vec<u32>>,
}

impl TryFrom<Unchecked> for Hull {
    type Error = String;

    fn try_from(Unchecked { vertices, triangles, polygons }: Unchecked) -> Result<Self, String> {
        check_coordinates(&vertices).map_err(|error| error.to_string())?;
        let closed = is_closed(triangles.iter().map(|triangle| &triangle[..]), vertices.len())
            && is_closed(polygons.iter().map(Vec::as_slice), vertices.len());
        let hull = Self { vertices, triangles, polygons };
        if closed && hull.volume() > 0.0 {
            Ok(hull)
        } else {
            Err("a hull's faces do not close outward around its vertices".into())
        }
    }
}

fn is_closed<'a>(faces: impl ExactSizeIterator<Item = &'a [u32]> + Clone, vertices: usize) -> bool {
    let ring_edges = |ring: &'a [u32]| ring.iter().copied().zip(ring.iter().copied().cycle().skip(1));
    let mut edges: Vec<(u32, u32)> = faces.clone().flat_map(ring_edges).collect();
    edges.sort_unstable();
    faces.len() >= 4
        && faces.clone().all(|ring| ring.len() >= 3)
        && edges.windows(2).all(|pair| pair[0] != pair[1])
        && edges
            .iter()
            .all(|&(from, to)| (from as usize) < vertices && edges.binary_search(&(to, from)).is_ok())
}
