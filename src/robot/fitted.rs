//! A robot with its new colliders, and the files that it can be written to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::colliders::{Colliders, moved, sources};
use super::contact::{Scene, part_at_rest, sample};
use super::convert::Conversion;
use super::description::Description;
use super::meshes::Meshes;
use super::params::RobotParams;
use super::report::{Exclusion, Reason, Report};
use super::target::{Kind, Target};
use super::{mjcf, urdf};
use crate::geometry::Vec3;
use crate::io::{Content, Draft, Fault, folder_of, io_error, turn_between};
use crate::primitive::Shapes;
use crate::{Control, Error, Hull, Preview, Primitive, Result, ShapeKind, Warning};

/// Every two links are tested against each other. A humanoid with hands has about a hundred.
const MOST_LINKS: usize = 2000;

/// A robot from a URDF or an MJCF file, with hulls for each link.
pub struct Robot {
    description: Description,
    params: RobotParams,
    meshes: Meshes,
    colliders: Colliders,
    excluded: BTreeMap<[usize; 2], Reason>,
    report: Report,
}

/// What [`Robot::save`] did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Saved {
    /// The files that were written.
    pub files: Vec<PathBuf>,
    /// What had to be changed to suit the format.
    pub warnings: Vec<Warning>,
}

impl std::fmt::Debug for Robot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Robot").field("report", &self.report).finish_non_exhaustive()
    }
}

impl Robot {
    /// Reads the robot at `path` with its meshes, and makes its colliders in the current rayon pool.
    ///
    /// # Errors
    ///
    /// [`Error::Io`], [`Error::BadFile`] with the line or the link and the cause, or
    /// [`Error::BadArgument`] for a bad setting or a pattern that matches no link.
    pub fn fit(path: impl AsRef<Path>, params: &RobotParams) -> Result<Self> {
        Self::fit_with(path, params, &Control::new())
    }

    /// As [`fit`](Self::fit), with progress and cancelling.
    ///
    /// # Errors
    ///
    /// Those of [`fit`](Self::fit), and [`Error::Cancelled`].
    pub fn fit_with(path: impl AsRef<Path>, params: &RobotParams, control: &Control) -> Result<Self> {
        params.validate()?;
        let path = path.as_ref();
        let description = Description::read(path, &params.package_paths)?;
        let Description { model, files, .. } = &description;
        if model.links.len() > MOST_LINKS {
            let too_many =
                Error::TooLarge { what: "links", count: model.links.len() as u64, limit: MOST_LINKS as u64 };
            return Err(Fault::from(too_many).in_file(path));
        }
        let settings = params.by_link(&model.links)?;
        let mut meshes = Meshes::new(&params.import);
        let sources = sources(model, files, &mut meshes, params.from_collisions)?;

        let start = Instant::now();
        let mut scene = Scene::new(Colliders::fit(model, path, &meshes, &sources, &settings, control)?);
        let excluded = part_at_rest(&mut scene, model, control)?;
        let seconds = start.elapsed().as_secs_f64();
        let (false_contacts, false_pairs) = sample(&scene, model, &excluded, params.samples, control)?;
        control.reach(1.0)?;

        let mut warnings = model.warnings.clone();
        for (index, link) in model.links.iter().enumerate() {
            let of_fit = scene.colliders.fit_of(index).into_iter().flat_map(|fit| fit.warnings());
            warnings.extend(of_fit.map(|warning| link.warning(warning.to_string())));
        }
        for (&pair, _) in excluded.iter().filter(|(_, reason)| **reason == Reason::Inseparable) {
            let [link, other] = model.names(pair);
            let problem = format!(
                "its colliders touch those of `{}` at rest, though their meshes are apart; the pair is excluded",
                other.escape_debug()
            );
            warnings.push(Warning::Link { link, problem });
        }
        let links = scene.colliders.report(model);
        let report = Report {
            hulls: links.iter().map(|link| link.hulls).sum(),
            links,
            excluded: excluded
                .iter()
                .map(|(&pair, &reason)| Exclusion { links: model.names(pair), reason })
                .collect(),
            samples: params.samples,
            false_contacts,
            false_pairs,
            warnings,
            seconds,
            sampling_seconds: start.elapsed().as_secs_f64() - seconds,
        };
        Ok(Self { description, params: params.clone(), meshes, colliders: scene.colliders, excluded, report })
    }

    /// The figures of each link, and of the contacts between them.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The new hulls of the link with this name, in its frame.
    pub fn hulls(&self, link: &str) -> Option<&[Hull]> {
        Some(self.shapes(link)?.hulls)
    }

    /// For each of the link's [`hulls`](Self::hulls), the primitive that the part really is, if it is one.
    pub fn primitives(&self, link: &str) -> Option<&[Option<Primitive>]> {
        Some(self.shapes(link)?.primitives)
    }

    fn shapes(&self, link: &str) -> Option<Shapes<'_>> {
        let index = self.description.model.links.iter().position(|own| own.name == link)?;
        Some(self.colliders.new_shapes()[index])
    }

    /// Writes the robot as URDF (`.urdf`) or MJCF (`.xml` or `.mjcf`), and makes the folder for it.
    ///
    /// New meshes go in the folder `<stem>_meshes`, and a URDF gets an SRDF beside it. No older file is
    /// replaced until all the new ones are complete.
    ///
    /// # Errors
    ///
    /// [`Error::Io`], [`Error::BadFile`], or [`Error::BadArgument`] for another extension, for URDF
    /// from MJCF, or if a file of the robot's own is in the way.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Saved> {
        let (path, Description { files, top, model, .. }) = (path.as_ref(), &self.description);
        let Target { kind, folder } = Target::new(&self.description, path)?;
        std::fs::create_dir_all(folder_of(path)).map_err(io_error(path))?;

        let (shapes, mut meshes, mut warnings) =
            (self.colliders.new_shapes(), self.meshes.clone(), Vec::new());
        // MuJoCo never tests links that are fixed to each other.
        let can_move = |pair: &[usize; 2]| model.joints_between(pair[0], pair[1]) != Some(0);
        let excluded: Vec<[usize; 2]> = self.excluded.keys().copied().filter(can_move).collect();
        let (text, mut drafts, in_folder) = match kind {
            Kind::Urdf(urdf, srdf) => {
                let package = self.params.package.as_deref();
                let (text, mut drafts) =
                    urdf::with_colliders(top, files, urdf, &shapes, path, &folder, package)?;
                drafts.push(srdf.draft(&model.name, &self.report.excluded)?);
                let has_capsule =
                    shapes.iter().flat_map(|own| own.kinds()).any(|kind| kind == ShapeKind::Capsule);
                warnings.extend(has_capsule.then_some(Warning::CapsuleInThreeParts));
                (text, drafts, Some(Content::Hull))
            }
            Kind::Converted(urdf) => {
                meshes.load(model.links.iter().flat_map(|link| &link.visuals), files)?;
                let conversion = Conversion {
                    model,
                    robot: top,
                    urdf,
                    meshes: &meshes,
                    folder: &folder,
                    free_joint: self.params.free_joint,
                };
                let converted = conversion.write(&shapes, &excluded).map_err(|fault| files.blame(fault))?;
                let drafts = converted.draft_meshes()?;
                warnings = converted.warnings;
                (converted.text, drafts, Some(Content::Visual))
            }
            Kind::Mjcf => {
                (mjcf::with_colliders(top, files, &shapes, &excluded, &mut meshes, path)?, Vec::new(), None)
            }
        };
        drafts.push(Draft::new(path, |out| out.write_all(text.as_bytes()))?);
        let files = drafts.into_iter().map(Draft::commit).collect::<Result<Vec<_>>>()?;
        // A URDF and an MJCF of one stem share the folder, so each tidies only its own kind of file.
        in_folder.into_iter().try_for_each(|content| folder.remove_stale(&files, content))?;
        Ok(Saved { files, warnings })
    }

    /// Draws the robot at rest beside its colliders, as [`Preview::save`] does.
    ///
    /// # Errors
    ///
    /// As [`Preview::save`].
    pub fn save_preview(&self, path: impl AsRef<Path>) -> Result<()> {
        let (model, mut links) = (&self.description.model, Vec::new());
        // A robot has z up, and a preview has y.
        let upright = turn_between(&Vec3::z(), &Vec3::y()).to_homogeneous();
        for (collider, pose) in self.colliders.by_link.iter().zip(model.at_rest()) {
            let Some(collider) = collider else { continue };
            let place = upright * pose.to_homogeneous();
            let mesh =
                self.colliders.parts[collider.part].mesh.clone().transformed(&(place * collider.frame))?;
            links.push((
                mesh,
                collider
                    .shapes()
                    .fine_hulls()
                    .iter()
                    .map(|hull| moved(hull, &place))
                    .collect::<Result<Vec<_>>>()?,
            ));
        }
        Preview::of_links(links.iter().map(|(mesh, hulls)| (mesh, &hulls[..]))).title(&model.name).save(path)
    }
}

/// Refuses an output that cannot be written for the robot at `input`, before its colliders are made.
#[cfg(feature = "cli")]
pub fn check_output(input: &Path, params: &RobotParams, output: &Path) -> Result<()> {
    Target::new(&Description::read(input, &params.package_paths)?, output).map(drop)
}
