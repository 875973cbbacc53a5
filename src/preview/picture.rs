//! The PNG: one panel or two, seen from the front and above.

use std::io;

use super::raster::Canvas;
use super::{Group, Kind, Preview};
use crate::geometry::{Bounds, Mat3, Vec3};
use crate::io::colour;
use crate::io::write::turn_between;

const WIDTH: usize = 1400;
const HEIGHT: usize = 700;
const GREY: [f32; 3] = [0.80, 0.82, 0.86];
/// Pieces move out by this share of their distance from the middle.
const EXPLOSION: f64 = 0.55;

struct Shape<'a> {
    panel: usize,
    positions: &'a [[f64; 3]],
    triangles: &'a [[u32; 3]],
    shift: Vec3,
    colour: [f32; 3],
}

fn shapes<'a>(preview: &'a Preview) -> Vec<Shape<'a>> {
    let (middle, mut shapes, mut hulls_so_far) = (preview.bounds().centre(), Vec::new(), 0);
    for (index, Group { mesh, hulls, .. }) in preview.groups.iter().enumerate() {
        let explosion = if preview.kind == Kind::Pieces { EXPLOSION } else { 0.0 };
        let shift = (mesh.bounds().centre() - middle) * explosion;
        let own = if preview.kind == Kind::Hulls { GREY } else { colour(index) };
        shapes.push(Shape {
            panel: 0,
            positions: mesh.positions(),
            triangles: mesh.triangles(),
            shift,
            colour: own,
        });
        for hull in hulls.iter() {
            let colour = if preview.kind == Kind::Hulls { colour(hulls_so_far) } else { own };
            shapes.push(Shape {
                panel: 1,
                positions: hull.vertices(),
                triangles: hull.triangles(),
                shift,
                colour,
            });
            hulls_so_far += 1;
        }
    }
    shapes
}

impl Shape<'_> {
    fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let point = |vertex: u32| Vec3::from(self.positions[vertex as usize]) + self.shift;
        self.triangles.iter().map(move |triangle| triangle.map(point))
    }
}

pub(super) fn png(preview: &Preview) -> io::Result<Vec<u8>> {
    let (toward, right) = (Vec3::new(0.45, 0.5, 0.8).normalize(), Vec3::new(0.8, 0.0, -0.45).normalize());
    let view = Mat3::from_columns(&[right, toward.cross(&right), toward]).transpose()
        * turn_between(&preview.up.into(), &Vec3::y());
    let shapes = shapes(preview);
    let seen =
        match preview.framing.map(|region| region.rounded_box()).map(|(core, radius)| core.grown(radius)) {
            Some(bounds) => {
                Bounds::turned(&(0..8).map(|corner| bounds.corner(corner)).collect::<Vec<_>>(), &view)
            }
            None => Bounds::of_boxes(
                shapes.iter().flat_map(Shape::corners).map(|corners| Bounds::turned(&corners, &view)),
            ),
        };
    let panel_width = WIDTH as f64 / (1 + shapes.iter().map(|shape| shape.panel).max().unwrap_or(0)) as f64;
    let scale = 0.9 * (panel_width / seen.size().x).min(HEIGHT as f64 / seen.size().y);

    let mut canvas = Canvas::new(WIDTH, HEIGHT);
    for (index, shape) in (0..).zip(&shapes) {
        let middle = Vec3::new((shape.panel as f64 + 0.5) * panel_width, 0.5 * HEIGHT as f64, 0.0);
        for corners in shape.corners() {
            canvas.draw(
                corners.map(|corner| (view * corner - seen.centre()) * scale + middle),
                index,
                shape.colour,
            );
        }
    }
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&canvas.into_bytes())?;
    writer.finish()?;
    Ok(bytes)
}
