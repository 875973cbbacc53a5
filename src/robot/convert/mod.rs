//! Writes a URDF's robot as MJCF: a body for each link, with its joint, its inertial, its looks and its hulls.

mod frames;
mod geoms;
mod inertials;
mod joints;

use std::io::{self, Write};

use self::frames::placement;
use self::geoms::Geoms;
use super::meshes::Meshes;
use super::model::Model;
use super::urdf::Urdf;
use crate::io::disk::{Folder, Sidecars};
use crate::io::write::mjcf::classes;
use crate::io::write::tag::Tag;
use crate::io::xml::Element;
use crate::io::{Fault, plain};
use crate::primitive::Shapes;
use crate::{Attribute, Warning};

pub(super) struct Conversion<'a> {
    pub model: &'a Model,
    pub robot: &'a Element,
    pub urdf: &'a Urdf,
    pub meshes: Meshes,
    pub free_joint: bool,
    /// Those of each link.
    pub shapes: Vec<Shapes<'a>>,
    /// Pairs of links.
    pub excluded: Vec<[usize; 2]>,
}

/// All that the URDF says besides its shapes, as MJCF's elements.
pub(super) struct Mechanics {
    /// The joints and the inertial of each link.
    by_link: Vec<Vec<Tag>>,
    equalities: Vec<Tag>,
    pub warnings: Vec<Warning>,
}

impl Conversion<'_> {
    pub fn mechanics(&self) -> Result<Mechanics, Fault> {
        let (links, mut warnings) = (&self.model.links, Vec::new());
        let sources: Vec<&Element> =
            self.urdf.places.iter().map(|&(link, _)| &self.robot.children[link]).collect();
        let inertials = inertials::elements(links, &sources, self.free_joint, &mut warnings)?;
        let mut by_link = Vec::new();
        for ((link, &(_, joint)), inertial) in links.iter().zip(&self.urdf.places).zip(inertials) {
            let is_at_top = link.parent.is_none_or(|parent| self.is_world(parent));
            let joints = match joint {
                Some(joint) => joints::elements(link, &self.robot.children[joint], is_at_top)?,
                None => Vec::from_iter(self.free_joint.then(|| Tag::new("freejoint"))),
            };
            by_link.push(joints.into_iter().chain(inertial).collect());
        }
        Ok(Mechanics { by_link, equalities: joints::equalities(links, &mut warnings), warnings })
    }

    /// Of a visual's look, only the colour that the URDF gives it is kept.
    pub fn dropped(&self) -> Option<Warning> {
        let mut meshes =
            self.model.links.iter().flat_map(|link| &link.visuals).filter_map(|own| self.meshes.of(own));
        let has_more = self.robot.descendants().any(|element| element.name == "texture")
            || meshes.any(|mesh| {
                !mesh.materials().is_empty() || mesh.attributes().any(|(own, _)| *own == Attribute::Color)
            });
        has_more.then(|| Warning::Dropped {
            format: "MJCF",
            what: "the visuals' textures and own materials".into(),
        })
    }

    pub fn write(
        &self,
        mechanics: &Mechanics,
        out: &mut dyn Write,
        sidecars: &mut Sidecars,
    ) -> io::Result<()> {
        let (links, prefix) = (&self.model.links, plain(&self.model.name));
        let folder = sidecars.folder(Folder::Meshes);
        let way = sidecars.reference(&folder);
        let mut geoms = Geoms::new(&prefix, &self.meshes, &way);
        let mut contents: Vec<Vec<Tag>> =
            links.iter().zip(&self.shapes).map(|(link, shapes)| geoms.of_link(link, *shapes)).collect();
        geoms.add_files(sidecars, &folder)?;

        // A link comes after its parent, so its own children are complete by the time that it is reached.
        let (mut children, mut world) = (vec![Vec::new(); links.len()], Vec::new());
        for (index, link) in links.iter().enumerate().rev() {
            let below = std::mem::take(&mut children[index]).into_iter().rev();
            let content = std::mem::take(&mut contents[index]).into_iter().chain(below);
            if self.is_world(index) {
                world.extend(content);
                continue;
            }
            let body = Tag::named("body", self.body_name(index)).with_all(placement(&link.pose));
            let body = body.holding(mechanics.by_link[index].clone()).holding(content);
            link.parent.map_or(&mut world, |parent| &mut children[parent]).push(body);
        }
        let exclude = |&[first, second]: &[usize; 2]| {
            Tag::new("exclude").with("body1", self.body_name(first)).with("body2", self.body_name(second))
        };
        let sections = [
            Some(Tag::new("compiler").with("angle", "radian").with("autolimits", true)),
            Some(classes(&prefix, links.iter().any(|link| !link.visuals.is_empty()))),
            Tag::section("asset", geoms.assets),
            Tag::section("worldbody", world),
            Tag::section("contact", self.excluded.iter().map(exclude).collect()),
            Tag::section("equality", mechanics.equalities.clone()),
        ];
        Tag::new("mujoco").with("model", &self.model.name).holding(sections.into_iter().flatten()).write(out)
    }

    /// Whether the link is URDF's customary stand-in for the world.
    fn is_world(&self, link: usize) -> bool {
        link == 0 && self.model.links[0].name == "world" && !self.free_joint
    }

    fn body_name(&self, link: usize) -> &str {
        match &*self.model.links[link].name {
            "world" if !self.is_world(link) => "world_link",
            name => name,
        }
    }
}
