//! COLLADA 1.4 and 1.5: the polygons of the scene, in metres.
//!
//! The up axis turns nothing, as in ROS. A skinned mesh stands in its bind pose.

mod document;
mod geometry;

use std::collections::hash_map::Entry;

use nalgebra::{Matrix4, Rotation3, Unit};
use rustc_hash::FxHashMap;

use self::document::Document;
use super::builder::Builder;
use crate::geometry::Vec3;
use crate::io::fault::Fault;
use crate::io::xml::{self, Element, MOST_DEPTH};

pub(super) fn read(bytes: &[u8]) -> Result<Builder, Fault> {
    let text = xml::decode(bytes);
    let top = xml::parse(&text, 0)?;
    if top.name != "COLLADA" {
        return Err(top.fault("is not the top of a COLLADA file"));
    }
    let mut reader = Reader { document: Document::new(&text, &top), shown: Vec::new() };

    let unit = top.child("asset").and_then(|asset| asset.child("unit"));
    let meters = unit.map_or(Ok(None), |unit| unit.number("meter"))?.unwrap_or(1.0);
    if let Some(unit) = unit.filter(|_| meters <= 0.0) {
        return Err(unit.fault("must be positive"));
    }
    let transform = Matrix4::new_scaling(meters);
    let scene = match top.child("scene").and_then(|scene| scene.child("instance_visual_scene")) {
        Some(instance) => Some(reader.document.target(instance, "url", &["visual_scene"])?),
        None => top.descendants().find(|element| element.name == "visual_scene"),
    };
    match scene {
        Some(scene) => reader.visit(scene, &transform, 0)?,
        None => {
            for geometry in top.descendants().filter(|element| element.name == "geometry") {
                reader.shown.push(Instance { node: geometry, element: geometry, geometry, transform });
            }
        }
    }
    reader.build()
}

/// One use of a geometry.
struct Instance<'a> {
    node: &'a Element,
    element: &'a Element,
    geometry: &'a Element,
    transform: Matrix4<f64>,
}

struct Reader<'a> {
    document: Document<'a>,
    shown: Vec<Instance<'a>>,
}

impl<'a> Reader<'a> {
    fn visit(&mut self, node: &'a Element, parent: &Matrix4<f64>, depth: usize) -> Result<(), Fault> {
        if depth > MOST_DEPTH {
            return Err(node.fault(format!("holds itself, or is nested over {MOST_DEPTH} deep")));
        }
        let mut transform = *parent;
        for child in &node.children {
            // A transform is parsed again on each visit.
            self.document.spend(if child.children.is_empty() { child.span.len() / 4 } else { 0 })?;
            transform *= self.step(child)?;
        }
        for element in &node.children {
            let (geometry, transform) = match &*element.name {
                "node" | "instance_node" => {
                    let inner = if element.name == "node" {
                        element
                    } else {
                        self.document.target(element, "url", &["node"])?
                    };
                    self.visit(inner, &transform, depth + 1)?;
                    continue;
                }
                "instance_geometry" => (self.document.target(element, "url", &["geometry"])?, transform),
                "instance_controller" => self.bind_pose(element, transform)?,
                _ => continue,
            };
            self.shown.push(Instance { node, element, geometry, transform });
        }
        Ok(())
    }

    /// The transform that a node's child stands for, if it is one.
    fn step(&self, element: &Element) -> Result<Matrix4<f64>, Fault> {
        let content = self.document.content(element);
        Ok(match &*element.name {
            "matrix" | "bind_shape_matrix" => Matrix4::from_row_slice(&element.exactly::<16>(content)?),
            "translate" => Matrix4::new_translation(&Vec3::from(element.exactly::<3>(content)?)),
            "scale" => Matrix4::new_nonuniform_scaling(&Vec3::from(element.exactly::<3>(content)?)),
            "rotate" => {
                let [x, y, z, degrees] = element.exactly(content)?;
                let turn = |axis| Rotation3::from_axis_angle(&axis, degrees.to_radians()).to_homogeneous();
                Unit::try_new(Vec3::new(x, y, z), 0.0).map_or(Matrix4::identity(), turn)
            }
            "lookat" => {
                let numbers = element.exactly::<9>(content)?;
                let [eye, aim, up] = [0, 3, 6].map(|at| Vec3::from_row_slice(&numbers[at..at + 3]));
                nalgebra::Isometry3::look_at_rh(&eye.into(), &aim.into(), &up).inverse().to_homogeneous()
            }
            "skew" => return Err(element.fault("is not read; export matrices")),
            _ => Matrix4::identity(),
        })
    }

    /// The geometry beneath a skin, a morph, or a skin on a morph.
    fn bind_pose(
        &self,
        instance: &Element,
        mut transform: Matrix4<f64>,
    ) -> Result<(&'a Element, Matrix4<f64>), Fault> {
        let mut found = self.document.target(instance, "url", &["controller"])?;
        for _ in 0..2 {
            let Some(control) = found.child("skin").or(found.child("morph")) else { break };
            transform *=
                control.child("bind_shape_matrix").map_or(Ok(Matrix4::identity()), |own| self.step(own))?;
            found = self.document.target(control, "source", &["geometry", "controller"])?;
        }
        if found.name == "geometry" {
            Ok((found, transform))
        } else {
            Err(found.fault("leads to no geometry"))
        }
    }

    fn build(mut self) -> Result<Builder, Fault> {
        let shown = std::mem::take(&mut self.shown);
        let mut patches = FxHashMap::default();
        for Instance { geometry, .. } in &shown {
            let own = match patches.entry(geometry.span.start) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(geometry::patches(&mut self.document, geometry)?),
            };
            for patch in own {
                self.document.spend(patch.corners())?;
            }
        }
        let mut builder = Builder::default();
        for Instance { node, element, geometry, transform } in &shown {
            builder.start_object(node.get("name").or(node.get("id")).unwrap_or_default());
            for patch in &patches[&geometry.span.start] {
                if patch.material.is_some() || !builder.slots.is_empty() {
                    builder.use_material(
                        patch.material.map_or("default", |symbol| self.material(element, symbol)),
                    );
                }
                patch.add_to(&mut builder, transform);
            }
        }
        Ok(builder)
    }

    /// The id of the material that `instance` binds to `symbol`.
    fn material(&self, instance: &'a Element, symbol: &'a str) -> &'a str {
        let binding = instance.descendants().find(|own| own.get("symbol") == Some(symbol));
        binding.and_then(|own| own.get("target")).map_or(symbol, |target| target.trim_start_matches('#'))
    }
}
