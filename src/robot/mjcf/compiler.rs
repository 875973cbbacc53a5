//! What `<compiler>` says about angles and files.

use std::path::PathBuf;

use nalgebra::{Quaternion, Rotation3, UnitQuaternion, UnitVector3};

use crate::geometry::Vec3;
use crate::io::file::{real, real_folder};
use crate::io::xml::Element;
use crate::io::{Fault, folder_of};
use crate::robot::files::Files;
use crate::robot::model::Pose;

pub(super) const ORIENTATIONS: [&str; 5] = ["quat", "euler", "axisangle", "xyaxes", "zaxis"];

/// The file of each asset in an MJCF, or else the fault that MuJoCo would refuse it for.
pub(crate) fn asset_files(top: &Element, files: &Files) -> Vec<Result<PathBuf, Fault>> {
    let compiler = Compiler { sections: top.all("compiler").collect(), files };
    let mut found = Vec::new();
    for element in top.descendants() {
        let directory = if element.name == "texture" { "texturedir" } else { "meshdir" };
        let names =
            element.attributes.iter().filter(|own| own.name.starts_with("file") && !own.value.is_empty());
        found.extend(names.map(|name| {
            let missing =
                || format!("names {}, which is not in {}", name.value, compiler.folder(directory).display());
            compiler.find(element, directory, &name.value).ok_or_else(|| element.fault(missing()))
        }));
    }
    found
}

pub(super) struct Compiler<'a> {
    sections: Vec<&'a Element>,
    files: &'a Files,
}

impl<'a> Compiler<'a> {
    pub fn read(top: &'a Element, files: &'a Files) -> Result<Self, Fault> {
        let sections: Vec<&Element> = top.all("compiler").collect();
        match sections.iter().find(|section| section.get("coordinate") == Some("global")) {
            Some(section) => Err(section.fault("asks for global coordinates, which MuJoCo no longer reads")),
            None => Ok(Self { sections, files }),
        }
    }

    /// The last section that has the setting decides.
    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.sections.iter().rev().find_map(|section| section.get(name))
    }

    pub fn radians(&self, angle: f64) -> f64 {
        if self.get("angle") == Some("radian") { angle } else { angle.to_radians() }
    }

    /// What `meshdir` or `texturedir` is set to, by that name or as `assetdir`.
    pub fn setting(&self, directory: &str) -> Option<&'a str> {
        self.sections.iter().rev().find_map(|section| section.get(directory).or(section.get("assetdir")))
    }

    /// The folder that `meshdir` or `texturedir` stands for.
    pub fn folder(&self, directory: &str) -> PathBuf {
        real(&folder_of(self.files.path(0)).join(self.setting(directory).unwrap_or(".").replace('\\', "/")))
    }

    /// The name of an asset's file, as MuJoCo joins it to its folder.
    pub fn file_name(&self, name: &str) -> String {
        let name = name.replace('\\', "/");
        let is_stripped = self.get("strippath") == Some("true");
        if is_stripped { name.rsplit('/').next().unwrap_or_default().into() } else { name }
    }

    /// The file `name` of `asset`: in its `directory`, or else beside the included file that names it.
    pub fn find(&self, asset: &Element, directory: &str, name: &str) -> Option<PathBuf> {
        let folders = [self.folder(directory), folder_of(self.files.path(asset.file)).into()];
        let mut candidates = folders.iter().map(|folder| folder.join(self.file_name(name)));
        candidates.find(|path| path.is_file()).map(|path| real_folder(&path))
    }

    pub fn pose(&self, element: &Element) -> Result<Pose, Fault> {
        Ok(Pose::from_parts(
            element.array::<3>("pos")?.unwrap_or_default().into(),
            self.orientation(element)?,
        ))
    }

    pub fn orientation(&self, element: &Element) -> Result<UnitQuaternion<f64>, Fault> {
        let direction = |vector: Vec3| {
            UnitVector3::try_new(vector, 0.0).ok_or_else(|| element.fault("has an axis of zero"))
        };
        if let Some(angles) = element.array::<3>("euler")? {
            return self
                .euler(angles)
                .ok_or_else(|| element.fault("needs an `eulerseq` of three letters from xyzXYZ"));
        }
        if let Some([x, y, z, angle]) = element.array("axisangle")? {
            return Ok(UnitQuaternion::from_axis_angle(&direction(Vec3::new(x, y, z))?, self.radians(angle)));
        }
        if let Some(axes) = element.array::<6>("xyaxes")? {
            let x = *direction(Vec3::from_row_slice(&axes[..3]))?;
            let z = *direction(x.cross(&Vec3::from_row_slice(&axes[3..])))?;
            return Ok(Rotation3::from_basis_unchecked(&[x, z.cross(&x), z]).into());
        }
        match element.array::<3>("zaxis")? {
            Some(axis) => Ok(turn_from_z(&*direction(axis.into())?)),
            None => quaternion(element, "quat"),
        }
    }

    /// A small letter turns about the moving axis, and a capital about the fixed one.
    fn euler(&self, angles: [f64; 3]) -> Option<UnitQuaternion<f64>> {
        let letters: [u8; 3] = self.get("eulerseq").unwrap_or("xyz").as_bytes().try_into().ok()?;
        letters.into_iter().zip(angles).try_fold(UnitQuaternion::identity(), |so_far, (letter, angle)| {
            let axis = b"xyz".iter().position(|&axis| axis == letter.to_ascii_lowercase())?;
            let turn = UnitQuaternion::from_scaled_axis(Vec3::ith(axis, self.radians(angle)));
            Some(if letter.is_ascii_lowercase() { so_far * turn } else { turn * so_far })
        })
    }
}

pub(super) fn quaternion(element: &Element, name: &str) -> Result<UnitQuaternion<f64>, Fault> {
    let [w, x, y, z] = element.array(name)?.unwrap_or([1.0, 0.0, 0.0, 0.0]);
    UnitQuaternion::try_new(Quaternion::new(w, x, y, z), 0.0)
        .ok_or_else(|| element.fault(format!("has a `{name}` of zero")))
}

pub(super) fn turn_from_z(direction: &Vec3) -> UnitQuaternion<f64> {
    let half_turn = || UnitQuaternion::from_axis_angle(&Vec3::x_axis(), std::f64::consts::PI);
    UnitQuaternion::rotation_between(&Vec3::z(), direction).unwrap_or_else(half_turn)
}
