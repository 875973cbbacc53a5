//! A robot's files, and the model that they describe.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::files::Files;
use super::mjcf;
use super::model::Model;
use super::params::RobotParams;
use super::urdf::{self, Urdf};
use crate::Result;
use crate::error::require;
use crate::io::file::real_folder;
use crate::io::xml::Element;
use crate::io::{Fault, extension};

pub(super) struct Description {
    pub files: Files,
    /// Each include is replaced by the content of its file.
    pub top: Element,
    pub model: Model,
    pub format: Format,
}

pub(super) enum Format {
    Urdf(Urdf),
    Mjcf,
}

impl Description {
    /// The top element tells the format, as both are found under any extension.
    pub fn read(path: &Path, params: &RobotParams) -> Result<Self> {
        let mut files = Files::default();
        let mut top = files.open(path, None)?;
        check_expanded(path, &top).map_err(|fault| fault.in_file(path))?;
        let (model, format) = match &*top.name {
            "robot" => {
                if let Some(factor) = params.scale {
                    top = files
                        .rewrite(urdf::scaled(&top, &files, factor).map_err(|fault| fault.in_file(path))?)?;
                }
                let (model, urdf) =
                    urdf::read(&top, &files, &params.package_paths).map_err(|fault| fault.in_file(path))?;
                (model, Format::Urdf(urdf))
            }
            "mujocoinclude" => {
                return Err(top
                    .fault("is only part of a model; give the file that includes it")
                    .in_file(path));
            }
            "mujoco" => {
                require(params.scale.is_none(), "scale", "is for a URDF, and this is an MJCF")?;
                require(params.density.is_none(), "density", "is for a URDF, and this is an MJCF")?;
                mjcf::expand_includes(&mut top, &mut files)?;
                (mjcf::read(&top, &files).map_err(|fault| files.blame(fault))?.model, Format::Mjcf)
            }
            _ => return Err(top.fault("is neither URDF's `<robot>` nor MJCF's `<mujoco>`").in_file(path)),
        };
        Ok(Self { files, top, model, format })
    }

    /// The robot's own files, and all the meshes, images and attached models that they name.
    pub fn inputs(&self) -> BTreeSet<PathBuf> {
        let (mut all, mut waiting) = (BTreeSet::new(), self.named());
        while let Some(path) = waiting.pop() {
            let is_attached = extension(&path) == "xml" && self.files.paths().all(|own| own != path);
            if all.insert(real_folder(&path)) && is_attached {
                waiting.extend(Self::read(&path, &RobotParams::default()).iter().flat_map(Self::named));
            }
        }
        all
    }

    fn named(&self) -> Vec<PathBuf> {
        let assets: Vec<_> = match &self.format {
            Format::Urdf(urdf) => urdf.found.values().cloned().collect(),
            Format::Mjcf => mjcf::asset_files(&self.top, &self.files).into_iter().flatten().collect(),
        };
        self.files.paths().map(PathBuf::from).chain(assets).collect()
    }
}

fn check_expanded(path: &Path, top: &Element) -> Result<(), Fault> {
    let has_expression = |element: &Element| {
        element.attributes.iter().any(|own| own.value.contains("${") || own.value.contains("$("))
    };
    let in_links_and_joints = top.all("link").chain(top.all("joint")).flat_map(Element::descendants);
    let macros = top.descendants().filter(|element| element.name.starts_with("xacro:"));
    let Some(found) = macros.chain(in_links_and_joints.filter(|element| has_expression(element))).next()
    else {
        return Ok(());
    };
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let suffix = if extension(path) == "xacro" { "" } else { "_expanded" };
    let (stem, kind) = (stem.trim_end_matches(".urdf"), if top.name == "mujoco" { "xml" } else { "urdf" });
    Err(found.fault(format!("is xacro; expand it first: xacro {} -o {stem}{suffix}.{kind}", path.display())))
}
