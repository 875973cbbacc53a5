//! Removes the vertices that shape nothing: those inside a flat face or along a straight edge.
//!
//! Each goes by collapsing one of its edges, so a closed mesh stays closed. It stays if a material or
//! an attribute would change with it.

use super::stars::Stars;
use super::{Attribute, Mesh};
use crate::geometry::{EPSILON, Vec3};

/// How far out of flat a face may be, as a share of the diagonal: the noise of `f32` coordinates.
const FLATNESS: f64 = 0.2 * EPSILON;
/// The share of the volume that flattening such noise may add or remove, all told.
const VOLUME_DRIFT: f64 = 0.2 * EPSILON;
/// Normals whose cosine is over this may be those of one plane.
const NEARLY_PARALLEL: f64 = 1.0 - 1e-7;
/// A vertex with more triangles stays, which bounds the work on one.
const MOST_TRIANGLES: usize = 200;
/// In a mesh with more triangles, a sample first shows whether there is much to remove.
const LARGE: usize = 1500;
const SAMPLES: usize = 48;

/// A triangle as seen from one of its corners.
#[derive(Clone, Copy)]
struct Wedge {
    triangle: usize,
    place: usize,
    /// The other two corners in order, as positions' names.
    ends: [u32; 2],
    /// Twice the area vector.
    normal: Vec3,
}

struct Collapser<'a> {
    mesh: &'a mut Mesh,
    /// The triangles, with one name for all the vertices at a position.
    named: Vec<[u32; 3]>,
    stars: Stars,
    alive: Vec<bool>,
    /// For each vertex, whether its triangles have changed since it was last tried.
    is_untried: Vec<bool>,
    flatness: f64,
    most_drift: f64,
    drift: f64,
    star: Vec<Wedge>,
}

impl Mesh {
    /// The same surface in fewer triangles. It encloses `volume`, and is part of a mesh with `diagonal`.
    pub(crate) fn without_idle_vertices(mut self, diagonal: f64, volume: f64) -> Self {
        if self.triangles.is_empty() || (self.triangles.len() > LARGE && !self.has_many_flat_vertices()) {
            return self;
        }
        let (named, vertices) = (self.joined_triangles().into_owned(), self.positions.len());
        let mut collapser = Collapser {
            stars: Stars::new(&named, vertices),
            alive: vec![true; named.len()],
            is_untried: vec![true; vertices],
            named,
            mesh: &mut self,
            flatness: FLATNESS * diagonal,
            most_drift: VOLUME_DRIFT * volume,
            drift: 0.0,
            star: Vec::new(),
        };
        // A vertex that is blocked may be freed when a neighbour goes.
        let (mut waiting, mut removed): (Vec<u32>, _) = ((0..vertices as u32).collect(), false);
        loop {
            let (mut progress, mut blocked) = (false, Vec::new());
            for vertex in waiting {
                if !std::mem::take(&mut collapser.is_untried[vertex as usize]) {
                    blocked.push(vertex);
                    continue;
                }
                let Some(targets) = collapser.targets(vertex) else { continue };
                match targets.into_iter().any(|target| collapser.collapse(vertex, target)) {
                    true => progress = true,
                    false => blocked.push(vertex),
                }
            }
            if !progress {
                break;
            }
            (waiting, removed) = (blocked, true);
        }
        let alive = collapser.alive;
        if removed { self.part((0..alive.len() as u32).filter(|&index| alive[index as usize])) } else { self }
    }

    /// Whether over a twelfth of some sampled vertices have their triangles in at most two planes.
    fn has_many_flat_vertices(&self) -> bool {
        let stride = (self.positions.len() / SAMPLES).next_power_of_two();
        let mut planes: Vec<Planes> = vec![Planes::default(); self.positions.len().div_ceil(stride)];
        for triangle in &self.triangles {
            for &vertex in triangle.iter().filter(|&&vertex| vertex as usize & (stride - 1) == 0) {
                let [a, b, c] = triangle.map(|corner| self.position(corner));
                planes[vertex as usize / stride].add((b - a).cross(&(c - a)));
            }
        }
        12 * planes.iter().filter(|planes| planes.count <= 2).count() > planes.len()
    }
}

/// The first two directions that some triangles face in, and how many there are, up to three.
#[derive(Clone, Default)]
struct Planes {
    normals: [Vec3; 2],
    count: usize,
}

impl Planes {
    #[inline]
    fn add(&mut self, normal: Vec3) {
        if self.count <= 2 && !self.normals[..self.count].iter().any(|known| face_alike(known, &normal)) {
            self.normals[self.count % 2] = normal;
            self.count += 1;
        }
    }
}

#[inline]
fn face_alike(one: &Vec3, other: &Vec3) -> bool {
    let product = one.dot(other);
    product > 0.0 && product * product >= NEARLY_PARALLEL * one.norm_squared() * other.norm_squared()
}

impl Collapser<'_> {
    #[inline]
    fn normal(&self, apex: u32, [from, to]: [u32; 2]) -> Vec3 {
        let apex = self.mesh.position(apex);
        (self.mesh.position(from) - apex).cross(&(self.mesh.position(to) - apex))
    }

    /// The mesh's own vertex, `step` corners on from the wedge's apex.
    #[inline]
    fn vertex(&self, wedge: &Wedge, step: usize) -> u32 {
        self.mesh.triangles[wedge.triangle][(wedge.place + step) % 3]
    }

    /// Gathers the star of `vertex`. If the vertex is idle, returns the neighbours that it may join.
    fn targets(&mut self, vertex: u32) -> Option<Vec<u32>> {
        self.star.clear();
        let mut planes = Planes::default();
        for (triangle, place) in self.stars.around(vertex).filter(|(triangle, _)| self.alive[*triangle]) {
            let ends = [1, 2].map(|step| self.named[triangle][(place + step) % 3]);
            let normal = self.normal(vertex, ends);
            planes.add(normal);
            if planes.count > 2 || self.star.len() == MOST_TRIANGLES {
                return None;
            }
            self.star.push(Wedge { triangle, place, ends, normal });
        }

        // The far ends of the edges across which something changes, or nothing lies.
        let mut creases = Vec::new();
        self.star.sort_by_key(|wedge| wedge.ends[1]);
        let mut starts: Vec<u32> = self.star.iter().map(|wedge| wedge.ends[0]).collect();
        starts.sort_unstable();
        for wedge in &self.star {
            let from = self.star.partition_point(|other| other.ends[1] < wedge.ends[0]);
            let mut before = self.star[from..].iter().take_while(|other| other.ends[1] == wedge.ends[0]);
            if !before.any(|other| self.continues(vertex, other, wedge)) {
                creases.push(wedge.ends[0]);
            }
            if starts.binary_search(&wedge.ends[1]).is_err() {
                creases.push(wedge.ends[1]);
            }
        }
        creases.sort_unstable();
        creases.dedup();
        let offset = |end: u32| self.mesh.position(end) - self.mesh.position(vertex);
        let mut targets = match creases[..] {
            [] => self.star.iter().map(|wedge| wedge.ends[0]).collect(),
            [one, other] => {
                let [one, other] = [one, other].map(offset);
                let is_straight =
                    one.dot(&other) < 0.0 && one.cross(&other).norm() <= self.flatness * (one - other).norm();
                is_straight.then_some(creases)?
            }
            _ => return None,
        };
        targets.sort_by(|&a, &b| offset(a).norm_squared().total_cmp(&offset(b).norm_squared()));
        Some(targets)
    }

    /// Whether two wedges, the second of which starts where the first ends, are as one flat face.
    fn continues(&self, apex: u32, first: &Wedge, second: &Wedge) -> bool {
        if !face_alike(&first.normal, &second.normal)
            || !self.look_alike(first, second)
            || !self.mesh.carry_the_same(self.vertex(first, 2), self.vertex(second, 1))
        {
            return false;
        }
        // These weights make the four corners cancel, and so must whatever varies evenly over them.
        let axis = first.normal.iamax();
        let across = self.normal(apex, [second.ends[1], first.ends[0]])[axis];
        let (before, after) = (first.normal[axis], second.normal[axis]);
        let weights = [-(before + after + across), after, across, before];
        let largest = weights.iter().fold(0.0, |most: f64, weight| most.max(weight.abs()));
        let corners =
            [self.vertex(first, 0), self.vertex(first, 1), self.vertex(first, 2), self.vertex(second, 2)];
        let sum = |value: &dyn Fn(u32) -> f64| {
            (1..4).map(|at| weights[at] * (value(corners[at]) - value(corners[0]))).sum::<f64>().abs()
                / largest
        };
        sum(&|vertex| self.mesh.positions[vertex as usize][axis]) <= self.flatness
            && self.mesh.channels.iter().all(|channel| {
                (0..channel.width).all(|column| {
                    let value = |vertex: u32| channel.at(vertex as usize)[column];
                    sum(&|vertex| value(vertex).into()) <= slack(&channel.attribute, value(corners[0])).into()
                })
            })
    }

    fn look_alike(&self, one: &Wedge, other: &Wedge) -> bool {
        self.mesh.materials.get(one.triangle) == self.mesh.materials.get(other.triangle)
            && self.mesh.carry_the_same(self.vertex(one, 0), self.vertex(other, 0))
    }

    /// Moves `vertex`, whose star is gathered, onto `target`, unless that would turn a triangle over.
    fn collapse(&mut self, vertex: u32, target: u32) -> bool {
        let (step, mut volume) = (self.mesh.position(target) - self.mesh.position(vertex), 0.0);
        let is_on_edge = |wedge: &&Wedge| wedge.ends.contains(&target);
        let on_edge: Vec<Wedge> = self.star.iter().filter(is_on_edge).copied().collect();
        let mut moves = Vec::with_capacity(self.star.len());
        for wedge in self.star.iter().filter(|wedge| !is_on_edge(wedge)) {
            let normal = self.normal(target, wedge.ends);
            let base = (self.mesh.position(wedge.ends[0]) - self.mesh.position(wedge.ends[1])).norm();
            let is_beside =
                |other: &&Wedge| face_alike(&other.normal, &wedge.normal) && self.look_alike(other, wedge);
            let Some(beside) = on_edge.iter().find(is_beside) else { return false };
            if !face_alike(&normal, &wedge.normal) || normal.norm() <= 10.0 * self.flatness * base {
                return false;
            }
            volume += wedge.normal.dot(&step) / 6.0;
            moves.push((*wedge, self.vertex(beside, if beside.ends[0] == target { 1 } else { 2 })));
        }
        if moves.is_empty() || (self.most_drift > 0.0 && (self.drift + volume).abs() > self.most_drift) {
            return false;
        }
        self.drift += volume;
        self.star.iter().flat_map(|wedge| wedge.ends).for_each(|end| self.is_untried[end as usize] = true);
        on_edge.iter().for_each(|wedge| self.alive[wedge.triangle] = false);
        for (Wedge { triangle, place, .. }, replacement) in moves {
            self.named[triangle][place] = target;
            self.mesh.triangles[triangle][place] = replacement;
            self.stars.relink((triangle, place), target);
        }
        true
    }
}

/// How much an attribute's value may change unseen.
fn slack(attribute: &Attribute, value: f32) -> f32 {
    match attribute {
        Attribute::Normal | Attribute::Tangent => 2e-3,
        _ => 2e-5 + 4.0 * f32::EPSILON * value.abs(),
    }
}

impl Mesh {
    fn carry_the_same(&self, one: u32, other: u32) -> bool {
        one == other
            || self.channels.iter().all(|channel| {
                let mut pairs = channel.at(one as usize).iter().zip(channel.at(other as usize));
                pairs.all(|(a, b)| (a - b).abs() <= slack(&channel.attribute, *a))
            })
    }
}
