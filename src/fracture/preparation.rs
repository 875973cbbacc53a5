//! From any mesh to a body that can be cut: the solid that `decompose` sees, with its cavities kept.
//!
//! One closed shell that winds once is taken as it is. Any other mesh is enclosed and then united.

use rustc_hash::FxHashMap;

use super::lump::{Lump, Origin};
use super::union::Union;
use crate::geometry::{Bounds, EPSILON, Frame, Vec3, area_vector, mean};
use crate::mesh::{Mesh, Surface, canonical, indices_close, is_one_shell, shells_by_edges, weld_vertices};
use crate::pace::Pace;
use crate::slice::{Body, Cap};
use crate::solid::{Enclosure, Inside, SHEET_THICKNESS, Tree, seems_to_wind_once};

pub(super) struct Preparation {
    frame: Frame,
    origin: Origin,
    source: Option<Mesh>,
    stage: Stage,
}

enum Stage {
    Raw(Mesh),
    /// The mesh has the enclosure's triangles.
    Enclosed(Mesh, Enclosure),
    Uniting(Box<Union>),
    United(Body),
}

/// What a step leaves.
pub(super) enum Prepared {
    Not(Box<Preparation>),
    /// With the mesh as it was, if it had to be rebuilt.
    Ready(Box<(Body, Origin, Option<Mesh>)>),
}

impl Preparation {
    /// All the mesh's vertices must be in use.
    pub fn new(mesh: Mesh, bounds: &Bounds, origin: Origin) -> Box<Self> {
        Box::new(Self { frame: Frame::around(bounds), origin, source: None, stage: Stage::Raw(mesh) })
    }

    /// `opening` is as in [`Detail`](crate::solid::Detail).
    pub fn step(mut self: Box<Self>, cap: &Cap, opening: f64, pace: Pace) -> Prepared {
        self.stage = match self.stage {
            Stage::Raw(mut mesh) => {
                if is_a_body(&mut mesh, &self.frame) {
                    let sheets = mesh.emptied();
                    return Prepared::Ready(Box::new((Body::new(mesh, sheets), self.origin, None)));
                }
                let (mesh, enclosure) = enclosed(self.source.insert(mesh), &self.frame, opening, cap);
                Stage::Enclosed(mesh, enclosure)
            }
            Stage::Enclosed(mesh, enclosure) => {
                Stage::Uniting(Box::new(Union::new(mesh, enclosure, self.frame)))
            }
            Stage::Uniting(union) if union.is_trimmed() => Stage::United(union.finish()),
            Stage::Uniting(mut union) => {
                union.trim(pace);
                Stage::Uniting(union)
            }
            Stage::United(body) => {
                if self.origin.sheet_weight == 0.0 {
                    self.origin.sheet_weight = sheet_weight(&body.sheets, &self.frame) * self.origin.diagonal;
                }
                let Lump { body, origin, .. } = Lump::new(body, self.origin).tidied();
                return Prepared::Ready(Box::new((body, origin, self.source)));
            }
        };
        Prepared::Not(self)
    }
}

/// Whether the mesh is one closed shell that winds once and outward. Its seams are closed on the way.
fn is_a_body(mesh: &mut Mesh, frame: &Frame) -> bool {
    let is_indexed = indices_close(&mesh.triangles, mesh.positions.len());
    if !is_indexed {
        mesh.close_seams(&mesh.bounds());
    }
    let is_whole = || match is_indexed {
        true => is_one_shell(&mesh.triangles, mesh.positions.len()),
        false => {
            let Surface { positions, triangles } = mesh.by_position();
            indices_close(&triangles, positions.len())
                && shells_by_edges(&triangles, positions.len(), |_| true).1 == 1
        }
    };
    let winds_once = || {
        let local = mesh.points().map(|point| (point - frame.centre) * (1.0 / frame.scale));
        let surface = Surface { positions: local.collect(), triangles: mesh.triangles.clone() };
        // The volume of a sheet with two sides is only rounding.
        surface.iter().map(|[a, b, c]| a.dot(&b.cross(&c))).sum::<f64>() > EPSILON
            && seems_to_wind_once(&surface)
    };
    rayon::join(is_whole, winds_once) == (true, true)
}

/// The enclosure of the mesh in `frame`, and its triangles as a mesh. Covers get the cap's look.
fn enclosed(mesh: &Mesh, frame: &Frame, opening: f64, cap: &Cap) -> (Mesh, Enclosure) {
    let (surface, welded) = weld_vertices(mesh, frame);
    // A vertex of the mesh for each of the surface's, and the first triangle of the mesh for each of its own.
    let (mut vertices, mut sources) = (vec![0; surface.positions.len()], FxHashMap::default());
    for (index, triangle) in (0u32..).zip(&mesh.triangles) {
        sources.entry(canonical(&triangle.map(|vertex| welded[vertex as usize]))).or_insert(index);
    }
    (0..)
        .zip(&welded)
        .filter(|(_, own)| **own != u32::MAX)
        .for_each(|(at, &own)| vertices[own as usize] = at);

    let enclosure = Enclosure::of(surface, Inside::WithCavities, opening);
    let (own, covers) = enclosure.surface.triangles.split_at(enclosure.first_cover);
    let face = |&[a, b, c]: &[u32; 3]| {
        let source = *sources.get(&canonical(&[a, b, c])).unwrap_or_else(|| &sources[&canonical(&[a, c, b])]);
        let corners = mesh.triangles[source as usize];
        let corner = |end: u32| corners.into_iter().find(|&vertex| welded[vertex as usize] == end);
        ([a, b, c].map(|end| corner(end).unwrap_or(corners[0])), source)
    };
    let mut closed = mesh.with_faces(own.iter().map(face).collect());
    for (position, own) in closed.positions.iter_mut().zip(&welded).filter(|(_, own)| **own != u32::MAX) {
        *position = mesh.positions[vertices[*own as usize] as usize];
    }
    covers.iter().for_each(|cover| cap.cover(&mut closed, cover.map(|end| vertices[end as usize])));
    (closed, enclosure)
}

/// The thickness that gives the sheets the mass that `decompose` does, for which two sides count as one.
fn sheet_weight(sheets: &Mesh, frame: &Frame) -> f64 {
    let tree = Tree::new(Surface::of(&sheets.bare(|point| frame.local(point))));
    let once = |face: [Vec3; 3]| area_vector(&face).norm() / tree.layers_at(&mean(&face));
    SHEET_THICKNESS * tree.surface.iter().map(once).sum::<f64>() / tree.surface.area().max(f64::MIN_POSITIVE)
}
