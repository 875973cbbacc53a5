//! The shapes and their figures, as the JSON that `viewer/scene.js` reads.

use base64::Engine;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Group, Kind, Preview};
use crate::geometry::{Bounds, Frame, Vec3};
use crate::io::colour;
use crate::mesh::Surface;
use crate::solid::{Detail, Reach, Scope, Solid};
use crate::{Decomposition, Hull, ShapeKind};

/// The spacing of the points at which the error is shown, and the precision of a part's error, as shares of the diagonal.
const DETAIL: f64 = 0.012;
const PRECISION: f64 = 1e-4;

impl Preview<'_> {
    /// `name` is the title, unless one was set.
    pub(crate) fn scene(&self, name: &str) -> String {
        let frame = Frame::around(&self.bounds());
        let described =
            |group: &Group| json!({ "mesh": self.mesh(group, &frame), "hulls": self.hulls(group, &frame) });
        let largest = |figure: fn(&Decomposition) -> f64| {
            self.groups.iter().filter_map(|group| group.parts.map(figure)).reduce(f64::max)
        };
        let count = self.groups.iter().map(|group| group.hulls.len().max(1)).sum();
        let scene = json!({
            "title": self.title.as_deref().unwrap_or(name),
            "whole": self.kind == Kind::Hulls,
            "origin": frame.centre.as_slice(),
            "diagonal": frame.scale,
            "units": self.units.map(|units| units.to_string()),
            "error": largest(Decomposition::error),
            "tolerance": largest(Decomposition::tolerance),
            "reach": self.groups.iter().filter_map(|group| group.reach).reduce(f64::max),
            "up": self.up,
            "meshNames": self.mesh_names,
            "hullNames": self.hull_names,
            "colours": (0..count).map(colour).collect::<Vec<_>>(),
            "groups": self.groups.par_iter().map(described).collect::<Vec<_>>(),
        });
        scene.to_string()
    }

    /// The triangles of the caps come last.
    fn mesh(&self, Group { mesh, volume, .. }: &Group, frame: &Frame) -> Value {
        let is_cap = |&triangle: &usize| {
            let name =
                mesh.materials().get(triangle).and_then(|&slot| mesh.material_names().get(slot as usize));
            self.kind == Kind::Pieces && name == Some(&self.cap_material)
        };
        let (caps, outside): (Vec<usize>, Vec<usize>) = (0..mesh.triangles().len()).partition(is_cap);
        let surface = Surface {
            positions: mesh.positions().iter().map(|&position| position.into()).collect(),
            triangles: outside.iter().chain(&caps).map(|&triangle| mesh.triangles()[triangle]).collect(),
        };
        let mut shape = shape(&surface, frame);
        shape["caps"] = caps.len().into();
        shape["closed"] = (mesh.info().open_edges == 0).into();
        shape["vertices"] = surface.positions.len().into();
        shape["volume"] = json!(volume);
        shape
    }

    fn hulls(&self, Group { mesh, hulls, parts, reach, .. }: &Group, frame: &Frame) -> Vec<Value> {
        if hulls.is_empty() {
            return Vec::new();
        }
        let (solid, own) = Solid::of(
            mesh,
            &mesh.bounds(),
            self.inside,
            Detail { spacing: 0.02, range: 0.1, ..Detail::COARSE },
        );
        let margin = parts.map_or(0.0, Decomposition::margin);
        let reach = reach.map(|radius| Reach::new(&solid, radius / own.scale));
        let scope = Scope::of(reach.as_ref());
        let distance = |point: &Vec3| solid.distance(point).min(scope.ceiling(point));
        let described = |(index, hull): (usize, &Hull)| {
            let local = [hull.clone().mapped(|point| own.local(point))];
            let excess = solid.excess_bound(&local, PRECISION, f64::INFINITY, margin / own.scale, scope);
            let error =
                (excess * own.scale - margin).clamp(0.0, parts.map_or(f64::INFINITY, Decomposition::error));
            let error_at =
                |point: &Vec3| (distance(&own.local(point)) * own.scale - margin).clamp(0.0, error);
            let surface = subdivided(hull, DETAIL * frame.scale);
            let primitive = parts.and_then(|parts| parts.primitives()[index]);
            let mut shape = shape(&surface, frame);
            shape["errors"] = packed(
                surface.positions.iter().map(|point| ((error_at(point) / frame.scale) as f32).to_le_bytes()),
            );
            shape["kind"] = ShapeKind::of(primitive).to_string().into();
            shape["closed"] = true.into();
            shape["vertices"] = json!(primitive.is_none().then_some(hull.vertices().len()));
            shape["volume"] = primitive.map_or_else(|| hull.volume(), |shape| shape.volume()).into();
            shape["error"] = error.into();
            shape
        };
        hulls.par_iter().enumerate().map(described).collect()
    }
}

fn shape(Surface { positions, triangles }: &Surface, frame: &Frame) -> Value {
    let used = triangles.as_flattened().iter().map(|&vertex| &positions[vertex as usize]);
    let local = positions.iter().flat_map(|point| <[f32; 3]>::from(frame.local(point).cast()));
    json!({
        "centre": frame.local(&Bounds::of(used).centre()).as_slice(),
        "positions": packed(local.map(f32::to_le_bytes)),
        "indices": packed(triangles.as_flattened().iter().map(|index| index.to_le_bytes())),
    })
}

fn packed(words: impl Iterator<Item = [u8; 4]>) -> Value {
    base64::engine::general_purpose::STANDARD.encode(words.flatten().collect::<Vec<u8>>()).into()
}

/// The hull's surface, with each triangle halved until no edge is much longer than `spacing`.
fn subdivided(hull: &Hull, spacing: f64) -> Surface {
    let spacing = spacing.max(Bounds::of(&hull.points()).diagonal() / 100.0);
    let mut surface = Surface { positions: hull.points(), triangles: Vec::new() };
    let (mut waiting, mut middles) = (hull.triangles().to_vec(), rustc_hash::FxHashMap::default());
    while let Some([a, b, c]) = waiting.pop() {
        let at = |vertex: u32| surface.positions[vertex as usize];
        let length = |[from, to, _]: &[u32; 3]| (at(*from) - at(*to)).norm();
        let longest = crate::geometry::argmax([[a, b, c], [b, c, a], [c, a, b]], length);
        let Some([from, to, tip]) = longest.filter(|turned| length(turned) > 2.0 * spacing) else {
            surface.triangles.push([a, b, c]);
            continue;
        };
        let point = (at(from) + at(to)) * 0.5;
        let middle = *middles.entry([from.min(to), from.max(to)]).or_insert_with(|| {
            surface.positions.push(point);
            surface.positions.len() as u32 - 1
        });
        waiting.extend([[from, middle, tip], [middle, to, tip]]);
    }
    surface
}
