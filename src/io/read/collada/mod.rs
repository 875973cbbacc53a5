//! COLLADA 1.4 and 1.5: the polygons of the scene, in metres.
//!
//! The up axis turns nothing, as in ROS. A skinned mesh stands in its bind pose.

mod document;
mod geometry;
pub(super) mod materials;

use std::collections::hash_map::Entry;

use nalgebra::{Matrix4, Rotation3, Unit};
use rustc_hash::FxHashMap;

use self::document::{Document, with_decimal_points};
use super::builder::Builder;
use crate::geometry::Vec3;
use crate::io::fault::Fault;
use crate::io::xml::{self, Element, MOST_DEPTH};

fn parse(text: &str) -> Result<Element, Fault> {
    let top = xml::parse(text, 0)?;
    if top.name == "COLLADA" { Ok(top) } else { Err(top.fault("is not the top of a COLLADA file")) }
}

pub(super) fn read(bytes: &[u8]) -> Result<Builder, Fault> {
    let text = xml::decode(bytes);
    let top = parse(&text)?;
    let mut reader = Reader { document: Document::new(&text, &top), shown: Vec::new() };

    let unit = top.child("asset").and_then(|asset| asset.child("unit"));
    let [meters] = match unit {
        Some(unit) => unit.exactly(&with_decimal_points(unit.get("meter").unwrap_or("1")))?,
        None => [1.0],
    };
    if let Some(unit) = unit.filter(|_| meters <= 0.0) {
        return Err(unit.fault("must be positive"));
    }
    let transform = Matrix4::new_scaling(meters);
    let scene = match top.child("scene").and_then(|scene| scene.child("instance_visual_scene")) {
        Some(instance) => reader.document.instanced(instance, "url", &["visual_scene"])?,
        None => None,
    };
    match scene.or_else(|| top.descendants().find(|element| element.name == "visual_scene")) {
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
            self.document.budget.spend(if child.children.is_empty() { child.span.len() / 4 } else { 0 })?;
            transform *= self.step(child)?;
        }
        for element in &node.children {
            let shown = match &*element.name {
                "node" | "instance_node" => {
                    let inner = if element.name == "node" {
                        Some(element)
                    } else {
                        self.document.instanced(element, "url", &["node"])?
                    };
                    inner.map_or(Ok(()), |inner| self.visit(inner, &transform, depth + 1))?;
                    None
                }
                "instance_geometry" => {
                    self.document.instanced(element, "url", &["geometry"])?.zip(Some(transform))
                }
                "instance_controller" => self.bind_pose(element, transform)?,
                _ => None,
            };
            self.shown.extend(shown.map(|(geometry, transform)| Instance {
                node,
                element,
                geometry,
                transform,
            }));
        }
        Ok(())
    }

    /// The transform that a node's child stands for, if it is one.
    fn step(&self, element: &Element) -> Result<Matrix4<f64>, Fault> {
        // Only a transform's content is short enough to be gone through on each visit.
        let content = if element.children.is_empty() { self.document.content(element) } else { "" };
        let content = &*with_decimal_points(content);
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
        &mut self,
        instance: &Element,
        mut transform: Matrix4<f64>,
    ) -> Result<Option<(&'a Element, Matrix4<f64>)>, Fault> {
        let mut found = self.document.instanced(instance, "url", &["controller"])?;
        for _ in 0..2 {
            let Some(control) = found.and_then(|own| own.child("skin").or(own.child("morph"))) else { break };
            transform *=
                control.child("bind_shape_matrix").map_or(Ok(Matrix4::identity()), |own| self.step(own))?;
            found = self.document.instanced(control, "source", &["geometry", "controller"])?;
        }
        match found {
            Some(other) if other.name != "geometry" => Err(other.fault("leads to no geometry")),
            _ => Ok(found.zip(Some(transform))),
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
                self.document.budget.spend(patch.polygons.corners())?;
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
                builder.add_instance(&patch.polygons, transform);
            }
        }
        self.document.dangling.filter(|_| builder.triangles.is_empty()).map_or(Ok(builder), Err)
    }

    /// The id of the material that `instance` binds to `symbol`.
    fn material(&self, instance: &'a Element, symbol: &'a str) -> &'a str {
        let binding = instance.descendants().find(|own| own.get("symbol") == Some(symbol));
        binding.and_then(|own| own.get("target")).map_or(symbol, |target| target.trim_start_matches('#'))
    }
}
