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
use super::target::Target;
use super::{mjcf, urdf};
use crate::geometry::Vec3;
use crate::io::write::turn_between;
use crate::io::{Fault, Output};
use crate::primitive::Shapes;
use crate::sources::Sources;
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
    sources: Sources,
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
        let mates = settings.iter().flat_map(|own| &own.mates).map(|mate| &mate.sources);
        let (sources, colliders) = (Sources::of(description.inputs()).and(mates), scene.colliders);
        Ok(Self { description, params: params.clone(), meshes, colliders, excluded, report, sources })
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

    /// Writes the robot as URDF (`.urdf`) or MJCF (`.xml` or `.mjcf`). New meshes go in the folder
    /// `<stem>_meshes`, and a URDF gets an SRDF beside it.
    ///
    /// # Errors
    ///
    /// Those of [`output`](Self::output) and of [`Output::save`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Saved> {
        let output = self.output(path)?;
        Ok(Saved { warnings: output.warnings().into(), files: output.save()? })
    }

    /// What [`save`](Self::save) writes.
    ///
    /// # Errors
    ///
    /// [`Error::Io`], [`Error::BadFile`], or [`Error::BadArgument`] for another extension or for URDF from MJCF.
    pub fn output(&self, path: impl AsRef<Path>) -> Result<Output<'_>> {
        let (path, Description { files, top, model, .. }) = (path.as_ref(), &self.description);
        let (shapes, mut meshes, sources) =
            (self.colliders.new_shapes(), self.meshes.clone(), self.sources.clone());
        // MuJoCo never tests links that are fixed to each other.
        let can_move = |pair: &[usize; 2]| model.joints_between(pair[0], pair[1]) != Some(0);
        let excluded: Vec<[usize; 2]> = self.excluded.keys().copied().filter(can_move).collect();
        Ok(match Target::of(&self.description, path)? {
            Target::Urdf(urdf) => {
                let has_capsule =
                    shapes.iter().flat_map(|own| own.kinds()).any(|kind| kind == ShapeKind::Capsule);
                let (place, package) = (path.to_owned(), self.params.package.as_deref());
                let output = Output::new(path, sources, move |out, sidecars| {
                    let text = urdf::with_colliders(top, files, urdf, &shapes, &place, sidecars, package)?;
                    let srdf = urdf::srdf(&model.name, &self.report.excluded);
                    sidecars.add(place.with_extension("srdf").file_name().unwrap_or_default(), srdf.into());
                    out.write_all(text.as_bytes())
                });
                output.with_warnings(has_capsule.then_some(Warning::CapsuleInThreeParts))
            }
            Target::Converted(urdf) => {
                meshes.load(model.links.iter().flat_map(|link| &link.visuals), files)?;
                let free_joint = self.params.free_joint;
                let conversion = Conversion { model, robot: top, urdf, meshes, free_joint, shapes, excluded };
                let mechanics = conversion.mechanics().map_err(|fault| files.blame(fault))?;
                let warnings: Vec<_> =
                    mechanics.warnings.iter().cloned().chain(conversion.dropped()).collect();
                Output::new(path, sources, move |out, sidecars| conversion.write(&mechanics, out, sidecars))
                    .with_warnings(warnings)
            }
            Target::Mjcf => {
                let text = mjcf::with_colliders(top, files, &shapes, &excluded, &mut meshes, path)?;
                Output::new(path, sources, move |out, _| out.write_all(text.as_bytes()))
            }
        })
    }

    /// Draws the robot at rest beside its colliders, as [`Preview::save`] does.
    ///
    /// # Errors
    ///
    /// As [`Preview::save`].
    pub fn save_preview(&self, path: impl AsRef<Path>) -> Result<()> {
        self.preview(path)?.save().map(drop)
    }

    /// What [`save_preview`](Self::save_preview) writes.
    ///
    /// # Errors
    ///
    /// As [`Preview::output`].
    pub fn preview(&self, path: impl AsRef<Path>) -> Result<Output<'static>> {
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
        let preview = Preview::of_links(links.iter().map(|(mesh, hulls)| (mesh, &hulls[..])));
        Ok(preview.title(&model.name).output(path)?.inputs(self.sources.paths()))
    }
}

/// Refuses an output or a preview that cannot be written for the robot at `input`, before its colliders are made.
#[cfg(feature = "cli")]
pub fn check_outputs(
    input: &Path,
    params: &RobotParams,
    output: Option<&Path>,
    preview: Option<&Path>,
) -> Result<()> {
    use crate::io::disk::{check_places, check_sidecar};

    let description = Description::read(input, &params.package_paths)?;
    check_places(output.into_iter().chain(preview), description.inputs())?;
    match output.map(|path| Target::of(&description, path)).transpose()?.zip(output) {
        Some((Target::Urdf(_), path)) => check_sidecar(&path.with_extension("srdf")),
        _ => Ok(()),
    }
}
