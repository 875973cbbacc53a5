//! Meshes from formulas, for the models in `data/`, the tests and the benchmarks.
#![allow(dead_code, reason = "each user takes only some shapes")]

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};

use hullsmith::Mesh;
use nalgebra::{Rotation3, Vector3};

pub type Point = Vector3<f64>;
/// A box, as its lowest and highest corners.
pub type Block = [[f64; 3]; 2];

#[derive(Clone, Default)]
pub struct Shape {
    pub positions: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Shape {
    pub fn mesh(&self) -> Mesh {
        Mesh::new(&self.positions, &self.triangles).expect("a generated shape is valid")
    }

    pub fn corners(&self) -> impl Iterator<Item = [Point; 3]> + Clone {
        self.triangles.iter().map(|triangle| triangle.map(|vertex| self.positions[vertex as usize].into()))
    }

    pub fn from_corners(corners: impl IntoIterator<Item = [Point; 3]>) -> Self {
        let mut shape = Self::default();
        let mut known = HashMap::new();
        for corners in corners {
            let [a, b, c] = corners.map(|corner| {
                *known.entry(corner.map(|x| (x + 0.0).to_bits())).or_insert_with(|| {
                    shape.positions.push(corner.into());
                    shape.positions.len() as u32 - 1
                })
            });
            if a != b && b != c && c != a {
                shape.triangles.push([a, b, c]);
            }
        }
        shape
    }

    fn from_quads(quads: impl IntoIterator<Item = [Point; 4]>) -> Self {
        Self::from_corners(quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]))
    }

    pub fn mapped(mut self, map: impl Fn(Point) -> Point) -> Self {
        self.positions.iter_mut().for_each(|position| *position = map((*position).into()).into());
        self
    }

    pub fn moved(self, offset: [f64; 3]) -> Self {
        self.mapped(|point| point + Point::from(offset))
    }

    /// Turned about a slanted axis.
    pub fn turned(self, angle: f64) -> Self {
        self.mapped(|point| Rotation3::new(Point::new(1.0, 2.0, 3.0).normalize() * angle) * point)
    }

    /// With every `step`th triangle wound the other way.
    pub fn flipped(mut self, step: usize) -> Self {
        self.triangles.iter_mut().step_by(step).for_each(|triangle| triangle.swap(1, 2));
        self
    }

    /// Both shapes in one mesh, not united.
    pub fn with(mut self, other: Self) -> Self {
        let first = self.positions.len() as u32;
        self.positions.extend(other.positions);
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|vertex| first + vertex)));
        self
    }

    pub fn two_sided(self) -> Self {
        self.clone().with(self.flipped(1))
    }

    pub fn unwelded(&self) -> Self {
        let positions = self.corners().flatten().map(Into::into).collect();
        Self {
            positions,
            triangles: (0..self.triangles.len() as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect(),
        }
    }

    /// Without the triangles whose centres pass `test`.
    pub fn without(&self, test: impl Fn(Point) -> bool) -> Self {
        Self::from_corners(self.corners().filter(|[a, b, c]| !test((a + b + c) / 3.0)))
    }

    pub fn subdivided(&self, times: usize) -> Self {
        let quarters = |[a, b, c]: [Point; 3]| {
            let [ab, bc, ca] = [a + b, b + c, c + a].map(|sum| sum / 2.0);
            [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
        };
        (0..times).fold(self.clone(), |shape, _| Self::from_corners(shape.corners().flat_map(quarters)))
    }
}

/// The surface of the union of `solid`, less `empty`.
pub fn blocks(solid: &[Block], empty: &[Block]) -> Shape {
    let planes = [0, 1, 2].map(|axis| {
        let mut planes: Vec<f64> = solid.iter().chain(empty).flatten().map(|corner| corner[axis]).collect();
        planes.sort_by(f64::total_cmp);
        planes.dedup();
        [vec![planes[0] - 1.0], planes.clone(), vec![planes[planes.len() - 1] + 1.0]].concat()
    });
    let corner = |at: [usize; 3]| Point::from_fn(|axis, _| planes[axis][at[axis]]);
    let is_solid = |cell: [usize; 3]| {
        let centre = (corner(cell) + corner(cell.map(|step| step + 1))) / 2.0;
        let holds =
            |[low, high]: &Block| (0..3).all(|axis| low[axis] < centre[axis] && centre[axis] < high[axis]);
        solid.iter().any(holds) && !empty.iter().any(holds)
    };
    Shape::from_quads(
        boundary(planes.each_ref().map(|planes| planes.len() - 1), is_solid)
            .into_iter()
            .map(|quad| quad.map(corner)),
    )
}

/// The faces between solid and empty cells, as the lattice points at their corners.
fn boundary(size: [usize; 3], is_solid: impl Fn([usize; 3]) -> bool) -> Vec<[[usize; 3]; 4]> {
    let step =
        |at: [usize; 3], axis: usize| [0, 1, 2].map(|other| at[other] + usize::from(other == axis % 3));
    let mut quads = Vec::new();
    for index in 0..size.iter().product() {
        let cell = [index % size[0], index / size[0] % size[1], index / size[0] / size[1]];
        for axis in
            (0..3).filter(|&axis| cell[axis] + 1 < size[axis] && is_solid(cell) != is_solid(step(cell, axis)))
        {
            let (first, (u, v)) =
                (step(cell, axis), if is_solid(cell) { (axis + 1, axis + 2) } else { (axis + 2, axis + 1) });
            quads.push([first, step(first, u), step(step(first, u), v), step(first, v)]);
        }
    }
    quads
}

/// The surface where `distance` is zero, within the cube of half-side `reach`.
pub fn implicit(reach: f64, cells: usize, distance: impl Fn(Point) -> f64) -> Shape {
    let size = 2.0 * reach / cells as f64;
    let at = |index: [usize; 3]| Point::from(index.map(|step| step as f64 * size - reach));
    let settled = |index: [usize; 3]| {
        (0..3).fold(at(index), |point, _| {
            let slope = Point::from_fn(|axis, _| {
                distance(point + Point::ith(axis, 0.3 * size))
                    - distance(point - Point::ith(axis, 0.3 * size))
            });
            point - slope.normalize() * distance(point)
        })
    };
    let quads = boundary([cells; 3], |cell| distance(at(cell).add_scalar(size / 2.0)) < 0.0);
    Shape::from_quads(quads.into_iter().map(|quad| quad.map(settled)))
}

/// Quads over a lattice of `rows` by `columns` steps.
pub fn sheet(rows: usize, columns: usize, at: impl Fn(usize, usize) -> Point) -> Shape {
    let quad = |index: usize| {
        let (row, column) = (index / columns, index % columns);
        [at(row, column), at(row + 1, column), at(row + 1, column + 1), at(row, column + 1)]
    };
    Shape::from_quads((0..rows * columns).map(quad))
}

/// Rolling hills over a square of side 20, facing up, in `2 × steps²` triangles.
pub fn terrain(steps: usize) -> Shape {
    sheet(steps, steps, |row, column| {
        let [z, x] = [row, column].map(|step| 20.0 * step as f64 / steps as f64 - 10.0);
        Point::new(x, terrain_height(x, z), z)
    })
}

pub fn terrain_height(x: f64, z: f64) -> f64 {
    (0.7 * x).sin() * (0.6 * z).cos() + 0.3 * (1.7 * x + 1.1 * z).sin()
}

fn circle(step: usize, steps: usize) -> (f64, f64) {
    (TAU * (step % steps) as f64 / steps as f64).sin_cos()
}

/// An anticlockwise profile of radius and height, spun about the y axis.
pub fn lathe(profile: &[[f64; 2]], sides: usize) -> Shape {
    sheet(profile.len() - 1, sides, |row, side| {
        let ([radius, height], (sin, cos)) = (profile[row], circle(side, sides));
        Point::new(radius * cos, height, radius * sin)
    })
}

/// A tube around `path`, which runs from 0 to 1, with flat ends unless it is a loop.
pub fn tube(path: impl Fn(f64) -> Point, radius: f64, steps: usize, sides: usize) -> Shape {
    let closed = (path(0.0) - path(1.0)).norm() < 1e-9;
    sheet(steps + 2, sides, |row, side| {
        let step = row.clamp(1, steps + 1) - 1;
        let along = (if closed { step % steps } else { step }) as f64 / steps as f64;
        let tangent = (path(along + 1e-4) - path(along - 1e-4)).normalize();
        let (across, (sin, cos)) = (tangent.cross(&Point::z()).normalize(), circle(side, sides));
        let reach = if closed || row == step + 1 { radius } else { 0.0 };
        path(along) + (across * cos + across.cross(&tangent) * sin) * reach
    })
}

pub fn cuboid(low: [f64; 3], high: [f64; 3]) -> Shape {
    blocks(&[[low, high]], &[])
}

/// A faceted cylinder around the origin, along y.
pub fn rod(radius: f64, length: f64, sides: usize) -> Shape {
    let end = 0.5 * length;
    lathe(&[[0.0, -end], [radius, -end], [radius, end], [0.0, end]], sides)
}

/// A box on two axles and four wheels, with y up. The shells cross.
pub fn cart() -> Shape {
    let across = |shape: Shape| shape.mapped(|point| Point::new(point.x, -point.z, point.y));
    let wheel = |z: f64| across(rod(0.3, 0.12, 24)).moved([0.0, 0.0, z]);
    let axle = across(rod(0.08, 1.5, 16)).with(wheel(-0.7)).with(wheel(0.7));
    let bed = cuboid([-1.0, 0.0, -0.45], [1.0, 0.4, 0.45]);
    bed.with(axle.clone().moved([-0.6, 0.0, 0.0])).with(axle.moved([0.6, 0.0, 0.0]))
}

pub fn ell() -> Shape {
    blocks(&[[[0.0; 3], [2.0, 1.0, 1.0]], [[0.0; 3], [1.0, 2.0, 1.0]]], &[])
}

pub fn sphere(rings: usize) -> Shape {
    let point = |ring: usize| {
        [if ring.is_multiple_of(rings) { 0.0 } else { circle(ring, 2 * rings).0 }, -circle(ring, 2 * rings).1]
    };
    lathe(&(0..=rings).map(point).collect::<Vec<_>>(), 2 * rings)
}

/// A ring of radius 1 and thickness 0.6, about the z axis.
pub fn torus(steps: usize) -> Shape {
    tube(|along| Point::new((TAU * along).cos(), (TAU * along).sin(), 0.0), 0.3, steps, steps / 2)
}

/// A trefoil of `steps² / 4` triangles.
pub fn knot(steps: usize) -> Shape {
    let path = |along: f64| {
        let (turn, wave) = (2.0 * TAU * along, 3.0 * TAU * along);
        Point::new((2.0 + wave.cos()) * turn.cos(), (2.0 + wave.cos()) * turn.sin(), -wave.sin())
    };
    tube(path, 0.45, steps, steps / 8)
}

/// In metres, standing on y = 0, with its floor at y = 0.008 and an inner radius of 0.035.
pub fn mug() -> Shape {
    let lip = (0..=6).map(|step| [0.038 + 0.003 * circle(step, 12).1, 0.092 + 0.003 * circle(step, 12).0]);
    let outside = [[0.0, 0.0], [0.035, 0.0], [0.039, 0.002], [0.041, 0.007]];
    let profile: Vec<_> = outside
        .into_iter()
        .chain(lip)
        .chain([[0.035, 0.012], [0.034, 0.009], [0.031, 0.008], [0.0, 0.008]])
        .collect();
    let handle =
        |along: f64| Point::new(0.038 + 0.03 * (PI * along).sin(), 0.05 - 0.027 * (PI * along).cos(), 0.0);
    lathe(&profile, 48).with(tube(handle, 0.005, 24, 12))
}

pub fn table() -> Shape {
    let leg = |x: f64, z: f64| [[x, 0.0, z], [x + 0.07, 0.72, z + 0.07]];
    blocks(
        &[
            [[0.0, 0.72, 0.0], [1.6, 0.76, 0.9]],
            leg(0.08, 0.08),
            leg(1.45, 0.08),
            leg(0.08, 0.75),
            leg(1.45, 0.75),
        ],
        &[],
    )
}

/// Four bevelled bricks that stand a little out of a block of mortar, each a shell of its own.
pub fn bricks() -> Shape {
    let brick = |x: f64, y: f64| {
        let corner = |index: usize| {
            let sign = Point::from_fn(|axis, _| if index >> axis & 1 == 0 { -1.0 } else { 1.0 });
            let half = Point::new(0.46, 0.21, 0.24) + Point::ith(index / 8, 0.02);
            (Point::new(x, y, 0.0) + half.component_mul(&sign)).into()
        };
        let hull = hullsmith::convex_hull(&(0..24).map(corner).collect::<Vec<[f64; 3]>>())
            .expect("a brick has a volume");
        Shape { positions: hull.vertices().to_vec(), triangles: hull.triangles().to_vec() }
    };
    let mortar = cuboid([-0.99, -0.49, -0.23], [0.99, 0.49, 0.23]);
    [(-0.5, -0.25), (0.5, -0.25), (-0.5, 0.25), (0.5, 0.25)]
        .into_iter()
        .fold(mortar, |wall, (x, y)| wall.with(brick(x, y)))
}

/// A pan whose bottom is at y = 0.04, with an inner radius of 0.96.
pub fn pan() -> Shape {
    lathe(&[[0.0, 0.0], [1.0, 0.0], [1.25, 0.4], [1.21, 0.4], [0.96, 0.04], [0.0, 0.04]], 64)
}

pub fn gear() -> Shape {
    const SIDES: usize = 12 * 6;
    let section = [
        (0.3, -0.2),
        (0.45, -0.2),
        (0.5, -0.08),
        (0.0, -0.08),
        (0.0, 0.08),
        (0.5, 0.08),
        (0.45, 0.2),
        (0.3, 0.2),
        (0.3, -0.2),
    ];
    sheet(section.len() - 1, SIDES, |row, side| {
        let ((radius, height), (sin, cos)) = (section[row], circle(side, SIDES));
        let radius = if radius == 0.0 { [0.8, 0.8, 0.8, 1.0, 1.0, 0.8][side % 6] } else { radius };
        Point::new(radius * cos, height, radius * sin)
    })
}

/// A smooth four-legged animal.
pub fn creature(cells: usize) -> Shape {
    let limb = |from: [f64; 3], to: [f64; 3], radius: f64| (Point::from(from), Point::from(to), radius);
    let mut limbs = vec![
        limb([-0.35, 0.0, 0.0], [0.25, 0.03, 0.0], 0.22),
        limb([0.35, 0.1, 0.0], [0.52, 0.5, 0.0], 0.08),
    ];
    limbs.extend([
        limb([0.52, 0.55, 0.0], [0.75, 0.48, 0.0], 0.09),
        limb([-0.55, 0.1, 0.0], [-0.8, 0.3, 0.0], 0.03),
    ]);
    for side in [-1.0, 1.0] {
        limbs.push(limb([0.48, 0.62, 0.05 * side], [0.42, 0.82, 0.15 * side], 0.03));
        limbs.extend([-0.4, 0.28].map(|x| limb([x, -0.1, 0.13 * side], [1.2 * x, -0.75, 0.2 * side], 0.055)));
    }
    implicit(1.0, cells, |point| {
        let distance = |(from, to, radius): &(Point, Point, f64)| {
            (point
                - from.lerp(
                    to,
                    ((point - from).dot(&(to - from)) / (to - from).norm_squared()).clamp(0.0, 1.0),
                ))
            .norm()
                - radius
        };
        -limbs.iter().map(|limb| (-30.0 * distance(limb)).exp()).sum::<f64>().ln() / 30.0
    })
}

/// The models in `data/`, by file name.
pub fn models() -> Vec<(&'static str, Shape)> {
    vec![
        ("mug.obj", mug()),
        ("gear.obj", gear()),
        ("creature.obj", creature(56)),
        ("knot.off", knot(120)),
        ("table.off", table()),
    ]
}
