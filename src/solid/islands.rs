//! The parts of a body that would fall apart.
//!
//! Parts that a cut leaves meeting only along an edge or at a point are apart. Those that met so
//! before it are not. A cavity goes with the shell around it, and a sheet with whatever it touches.

use super::SHEET_THICKNESS;
use super::tree::Tree;
use super::winding::{Counts, Group, UP};
use crate::geometry::{
    Bounds, DisjointSets, EPSILON, Frame, HalfSpace, Vec3, area_vector, segment_crosses, triangle_distance,
};
use crate::mesh::{Mesh, Surface, shells_by_edges, shells_by_vertices};
use crate::slice::Body;

/// A shell with less volume than its area times this share of the diagonal is left over from rounding.
const THINNEST: f64 = 0.05 * EPSILON;

/// A vertex within this share of the diagonal from a cut lies in it.
const IN_A_CUT: f64 = 10.0 * EPSILON;

/// Some of a mesh's triangles, by their indices.
type Shell = Vec<u32>;

impl Body {
    /// The islands of a body that is part of a mesh with this `diagonal`. Films are left out.
    pub(crate) fn islands(self, diagonal: f64) -> Vec<Self> {
        let (triangles, vertices) = (self.solid.joined_triangles(), self.solid.positions.len());
        let lies_in_a_cut = |ends: &[u32]| {
            let is_in = |cut: &HalfSpace, end: u32| {
                cut.height(&self.solid.position(end)).abs() <= IN_A_CUT * diagonal
            };
            self.pinches.iter().any(|cut| ends.iter().all(|&end| is_in(cut, end)))
        };
        let solid = match self.pinches.is_empty() {
            true => shells_by_vertices(&triangles, vertices),
            false => shells_by_edges(&triangles, vertices, lies_in_a_cut),
        };
        let sheets = shells_by_vertices(&self.sheets.by_position().triangles, self.sheets.positions.len());
        match solid.1 + sheets.1 {
            0 => return Vec::new(),
            1 if solid.1 == 0 || !is_film(self.solid.faces(), diagonal) => return vec![self],
            _ => {}
        }
        let [mut solid, sheets] = [solid, sheets].map(|(labels, count)| {
            let mut shells = vec![Shell::new(); count];
            (0..).zip(labels).for_each(|(triangle, label)| shells[label as usize].push(triangle));
            shells
        });

        solid.retain(|shell| !is_film(faces(&self.solid, shell), diagonal));
        let mut sets = DisjointSets::new(solid.len() + sheets.len());
        join_cavities(&self.solid, &solid, &mut sets);
        if !sheets.is_empty() {
            let of_solid = solid.iter().map(|shell| (&self.solid, shell));
            let shells: Vec<_> = of_solid.chain(sheets.iter().map(|shell| (&self.sheets, shell))).collect();
            join_sheets(&shells, solid.len(), SHEET_THICKNESS * diagonal, &mut sets);
        }
        let (labels, count) = sets.into_labels();
        let mut islands = vec![[Shell::new(), Shell::new()]; count];
        for (index, shell) in solid.iter().chain(&sheets).enumerate() {
            islands[labels[index] as usize][usize::from(index >= solid.len())].extend(shell);
        }
        let island =
            |[solid, sheets]: [Shell; 2]| Self::new(self.solid.part(solid), self.sheets.part(sheets));
        islands.into_iter().map(island).collect()
    }
}

fn faces<'a>(mesh: &'a Mesh, shell: &'a Shell) -> impl Iterator<Item = [Vec3; 3]> + Clone {
    shell.iter().map(|&triangle| mesh.corners(&mesh.triangles[triangle as usize]))
}

/// Whether a closed shell is no thicker than rounding.
fn is_film(faces: impl Iterator<Item = [Vec3; 3]>, diagonal: f64) -> bool {
    let (mut apex, mut volume, mut area) = (None, 0.0, 0.0);
    for face in faces {
        let normal = area_vector(&face);
        volume += normal.dot(&(face[0] - *apex.get_or_insert(face[0]))) / 3.0;
        area += normal.abs().sum();
    }
    volume.abs() <= THINNEST * diagonal * area
}

/// Joins each shell that encloses no solid to the smallest one around it, or else to the nearest.
fn join_cavities(mesh: &Mesh, shells: &[Shell], sets: &mut DisjointSets) {
    let first_face = |shell: &Shell| mesh.corners(&mesh.triangles[shell[0] as usize]);
    let volume = |shell: &Shell| {
        let apex = first_face(shell)[0];
        faces(mesh, shell).map(|[a, b, c]| (a - apex).dot(&(b - a).cross(&(c - a)))).sum::<f64>()
    };
    let volumes: Vec<f64> = shells.iter().map(volume).collect();
    let (mut outer, cavities): (Vec<usize>, Vec<usize>) =
        (0..shells.len()).partition(|&shell| volumes[shell] > 0.0);
    if cavities.is_empty() {
        return;
    }
    outer.sort_by(|&a, &b| volumes[a].total_cmp(&volumes[b]));
    let bounds = |shell: &Shell| Bounds::of_boxes(faces(mesh, shell).map(|face| Bounds::of(&face)));
    let boxes: Vec<Bounds> = shells.iter().map(bounds).collect();
    let frame = Frame::around(&Bounds::of_boxes(boxes.iter().copied()));
    // With one outer shell there is no choice.
    let hosts = if outer.len() > 1 { &outer[..] } else { &[] };
    let owners: Vec<usize> =
        (0..).zip(hosts).flat_map(|(rank, &at)| shells[at].iter().map(move |_| rank)).collect();
    let all = hosts.iter().flat_map(|&shell| faces(mesh, &shells[shell]));
    let tree = Tree::new(Surface::soup(all.map(|face| face.map(|corner| frame.local(&corner)))));
    for cavity in cavities {
        let ([a, b, c], mut counts) = (first_face(&shells[cavity]), Counts::default());
        tree.for_each_above(&frame.local(&(a * 0.31 + b * 0.33 + c * 0.36)), UP, |triangle, sign| {
            counts.add(Group::own(owners[tree.source(triangle)]), sign)
        });
        let around = counts.shells().filter(|&rank| boxes[outer[rank]].contains(&boxes[cavity])).min();
        let nearest = || outer.iter().rev().min_by_key(|&&shell| boxes[shell].gap(&boxes[cavity]).to_bits());
        if let Some(&shell) = around.map(|rank| &outer[rank]).or_else(nearest) {
            sets.join(cavity as u32, shell as u32);
        }
    }
}

/// Joins each shell from `first_sheet` on to those that it touches.
fn join_sheets(shells: &[(&Mesh, &Shell)], first_sheet: usize, reach: f64, sets: &mut DisjointSets) {
    // The tree works in `f32`, so it needs small coordinates.
    let origin = faces(shells[0].0, shells[0].1).next().map_or(Vec3::zeros(), |face| face[0]);
    let all = shells.iter().flat_map(|(mesh, shell)| faces(mesh, shell));
    let tree = Tree::new(Surface::soup(all.map(|face| face.map(|corner| (corner - origin) / reach))));
    let owners: Vec<u32> =
        (0..).zip(shells).flat_map(|(owner, (_, shell))| shell.iter().map(move |_| owner)).collect();
    let owner_of = |triangle: usize| owners[tree.source(triangle)];
    let meets = |&[a, b, c]: &[Vec3; 3], other: &[Vec3; 3]| {
        let edges = [[a, b], [b, c], [c, a]];
        edges
            .iter()
            .any(|[from, to]| triangle_distance(from, other) <= 1.0 || segment_crosses(from, to, other))
    };
    for triangle in (0..owners.len()).filter(|&triangle| owner_of(triangle) as usize >= first_sheet) {
        let ours = tree.surface.corners(triangle);
        let bounds = Bounds::of(&ours).grown(1.0);
        tree.find(&bounds, |other| {
            if sets.root(owner_of(triangle)) != sets.root(owner_of(other)) {
                let theirs = tree.surface.corners(other);
                if bounds.gap(&Bounds::of(&theirs)) == 0.0 && (meets(&ours, &theirs) || meets(&theirs, &ours))
                {
                    sets.join(owner_of(triangle), owner_of(other));
                }
            }
            false
        });
    }
}
