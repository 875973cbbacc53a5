//! Writes a URDF's robot as MJCF: a body for each link, with its joint, its inertial, its looks and its hulls.

mod frames;
mod geoms;
mod inertials;
mod joints;
mod visuals;

use std::collections::BTreeMap;
use std::io::{self, Write};

use self::frames::placement;
use self::geoms::Geoms;
use self::visuals::{Key, dressed};
use super::files::Files;
use super::meshes::Meshes;
use super::model::Model;
use super::urdf::Urdf;
use crate::io::disk::{Folder, Sidecars};
use crate::io::write::dressed::Dressed;
use crate::io::write::inertial::Inertial;
use crate::io::write::mjcf::classes;
use crate::io::write::tag::Tag;
use crate::io::xml::Element;
use crate::io::{Fault, plain};
use crate::primitive::Shapes;
use crate::{Result, Warning};

pub(super) struct Conversion<'a> {
    pub model: &'a Model,
    pub robot: &'a Element,
    pub urdf: &'a Urdf,
    pub meshes: &'a Meshes,
    pub free_joint: bool,
    /// Those of each link.
    pub shapes: Vec<Shapes<'a>>,
    /// For the links that have none in the URDF, and are given one.
    pub inertials: &'a [Option<Inertial>],
    /// Pairs of links.
    pub excluded: Vec<[usize; 2]>,
}

/// All of a conversion that can fail or warn.
pub(super) struct Converted<'a> {
    visuals: BTreeMap<Key<'a>, Dressed>,
    /// The joints and the inertial of each link.
    by_link: Vec<Vec<Tag>>,
    equalities: Vec<Tag>,
    pub warnings: Vec<Warning>,
}

impl<'a> Conversion<'a> {
    pub fn prepare(&self, files: &Files) -> Result<Converted<'a>> {
        for (link, shapes) in self.model.links.iter().zip(&self.shapes) {
            let kept = link.collisions.iter().filter(|_| shapes.hulls.is_empty());
            self.meshes.require(link.visuals.iter().chain(kept), files)?;
        }
        let mut converted = self.mechanics().map_err(|fault| files.blame(fault))?;
        converted.visuals = dressed(self.model, self.meshes, &mut converted.warnings)?;
        Ok(converted)
    }

    fn mechanics(&self) -> Result<Converted<'a>, Fault> {
        let (links, mut warnings) = (&self.model.links, Vec::new());
        let sources: Vec<&Element> =
            self.urdf.places.iter().map(|&(link, _)| &self.robot.children[link]).collect();
        let inertials = inertials::elements(links, &sources, self.inertials, self.free_joint, &mut warnings)?;
        let mut by_link = Vec::new();
        for ((link, &(_, joint)), inertial) in links.iter().zip(&self.urdf.places).zip(inertials) {
            let is_at_top = link.parent.is_none_or(|parent| self.is_world(parent));
            let joints = match joint {
                Some(joint) => joints::elements(link, &self.robot.children[joint], is_at_top)?,
                None => Vec::from_iter(self.free_joint.then(|| Tag::new("freejoint"))),
            };
            by_link.push(joints.into_iter().chain(inertial).collect());
        }
        Ok(Converted {
            visuals: BTreeMap::new(),
            by_link,
            equalities: joints::equalities(links, &mut warnings),
            warnings,
        })
    }

    pub fn write(
        &self,
        converted: &Converted,
        out: &mut dyn Write,
        sidecars: &mut Sidecars,
    ) -> io::Result<()> {
        let (links, prefix) = (&self.model.links, plain(&self.model.name));
        // Older meshes are tidied away even if there are no new ones.
        sidecars.folder(Folder::Meshes);
        let mut geoms = Geoms::new(&prefix, self.meshes, &converted.visuals, sidecars);
        let mut contents: Vec<Vec<Tag>> =
            links.iter().zip(&self.shapes).map(|(link, shapes)| geoms.of_link(link, *shapes)).collect();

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
            let body = body.holding(converted.by_link[index].clone()).holding(content);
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
            Tag::section("equality", converted.equalities.clone()),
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
