//! A robot with its new colliders, and the files that it can be written to.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::budget::spend;
use super::colliders::{Collider, Colliders, moved};
use super::contact::{Exclusions, Scene, exclusions, part, sample};
use super::convert::Conversion;
use super::description::{Description, Format};
use super::meshes::Meshes;
use super::params::RobotParams;
use super::planner::Planner;
use super::posture::Postures;
use super::report::{Exclusion, Report};
use super::sources::sources;
use super::target::Target;
use super::{mjcf, urdf};
use crate::geometry::Vec3;
use crate::io::write::inertial::Inertial;
use crate::io::write::turn_between;
use crate::io::{Fault, Output, quoted};
use crate::primitive::Shapes;
use crate::sources::Sources;
use crate::{Control, Decomposition, Error, Hull, Preview, Primitive, Result, ShapeKind, Warning};

/// Every two links are tested against each other. A humanoid with hands has about a hundred.
const MOST_LINKS: usize = 2000;

/// A robot from a URDF or an MJCF file, with hulls for each link.
pub struct Robot {
    description: Description,
    params: RobotParams,
    meshes: Meshes,
    colliders: Colliders,
    excluded: Exclusions,
    /// For each link that the URDF gives none, if there is a density.
    inertials: Vec<Option<Inertial>>,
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
        let description = Description::read(path, params)?;
        let Description { model, files, .. } = &description;
        if model.links.len() > MOST_LINKS {
            let too_many =
                Error::TooLarge { what: "links", count: model.links.len() as u64, limit: MOST_LINKS as u64 };
            return Err(Fault::from(too_many).in_file(path));
        }
        let (choices, postures) = (params.by_link(&model.links)?, Postures::new(model, params)?);
        let (mut meshes, mut warnings) = (Meshes::new(&params.import), model.warnings.clone());
        let sources = sources(model, &choices, files, &mut meshes, &mut warnings)?;

        let start = Instant::now();
        let mut colliders =
            Colliders::fit(model, path, &meshes, &sources, &choices, params.budget.is_some(), control)?;
        params.budget.into_iter().try_for_each(|budget| spend(&mut colliders, budget, control))?;
        let mut scene = Scene::new(colliders, model, &meshes);
        let clear = part(&mut scene, model, &postures, params.budget.unwrap_or(usize::MAX / 2), control)?;
        let excluded = exclusions(&scene, model, &postures, &clear);
        let seconds = start.elapsed().as_secs_f64();
        let [(false_contacts, false_pairs), (missed_contacts, missed_pairs)] =
            sample(&scene, model, &postures, &excluded.pairs, params.samples, control)?;
        control.reach(1.0)?;

        for (index, link) in model.links.iter().enumerate() {
            let of_fit = scene.colliders.fit_of(index).into_iter().flat_map(|fit| fit.warnings());
            // A budget is known to win over contact.
            let of_fit = of_fit.filter(|warning| params.budget.is_none() || *warning != Warning::ContactLost);
            warnings.extend(of_fit.map(|warning| link.warning(warning.to_string())));
        }
        warnings.extend(excluded.warnings.iter().cloned());
        let inertials = weighed(&description, &scene.colliders, params.density)?;
        let links = scene.colliders.report(model);
        let report = Report {
            hulls: links.iter().map(|link| link.hulls).sum(),
            links,
            excluded: excluded
                .pairs
                .iter()
                .map(|(&pair, &reason)| Exclusion { links: model.names(pair), reason })
                .collect(),
            samples: params.samples,
            false_contacts,
            false_pairs,
            missed_contacts,
            missed_pairs,
            warnings,
            seconds,
            sampling_seconds: start.elapsed().as_secs_f64() - seconds,
        };
        let mates = choices.iter().flat_map(|own| &own.params.mates).map(|mate| &mate.sources);
        let (sources, colliders) = (Sources::of(description.inputs()).and(mates), scene.colliders);
        Ok(Self {
            description,
            params: params.clone(),
            meshes,
            colliders,
            excluded,
            inertials,
            report,
            sources,
        })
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
    /// `<stem>_meshes`, and a URDF gets an SRDF beside it. A URDF whose colliders are all spheres can also be
    /// written for cuRobo (`.yml` or `.yaml`), or as `.xrdf`.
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
        let (shapes, sources) = (self.colliders.new_shapes(), self.sources.clone());
        let (description, meshes, inertials) = (&self.description, &self.meshes, &self.inertials[..]);
        // MuJoCo never tests links that are fixed to each other.
        let can_move = |pair: &[usize; 2]| model.joints_between(pair[0], pair[1]) != Some(0);
        let excluded: Vec<[usize; 2]> = self.excluded.pairs.keys().copied().filter(can_move).collect();
        let of_text = |text: String| {
            Output::new(path, self.sources.clone(), move |out, _| out.write_all(text.as_bytes()))
        };
        Ok(match Target::of(description, path)? {
            Target::Urdf(urdf) => {
                let has_capsule =
                    shapes.iter().flat_map(|own| own.kinds()).any(|kind| kind == ShapeKind::Capsule);
                let (place, package) = (path.to_owned(), self.params.package.as_deref());
                let rewrite = urdf::Rewrite { description, urdf, meshes, shapes, inertials, package };
                let output = Output::new(path, sources, move |out, sidecars| {
                    let (text, srdf) =
                        (rewrite.text(&place, sidecars)?, urdf::srdf(&model.name, &self.report.excluded));
                    sidecars.add(place.with_extension("srdf").file_name().unwrap_or_default(), srdf.into());
                    out.write_all(text.as_bytes())
                });
                output.with_warnings(has_capsule.then_some(Warning::CapsuleInThreeParts))
            }
            Target::Converted(urdf) => {
                let free_joint = self.params.free_joint;
                let conversion =
                    Conversion { model, robot: top, urdf, meshes, free_joint, shapes, inertials, excluded };
                let converted = conversion.prepare(files)?;
                let warnings = converted.warnings.clone();
                Output::new(path, sources, move |out, sidecars| conversion.write(&converted, out, sidecars))
                    .with_warnings(warnings)
            }
            Target::Mjcf => {
                let (text, names) = mjcf::with_colliders(top, files, &shapes, &excluded, meshes, path)?;
                Output::new(path, sources, move |out, sidecars| {
                    sidecars.hull_names.clone_from(&names);
                    out.write_all(text.as_bytes())
                })
            }
            target @ (Target::Curobo | Target::Xrdf) => {
                // A planner cannot leave a pose in which the robot touches itself.
                let Exclusions { pairs, at_rest, .. } = &self.excluded;
                let ignored: Vec<_> = pairs.keys().chain(at_rest).copied().collect();
                let planner = Planner::new(
                    model,
                    &self.colliders,
                    &ignored,
                    &Postures::new(model, &self.params)?.rest,
                )?;
                let warning = |&[first, second]: &[usize; 2]| {
                    let other = quoted(&model.links[second].name);
                    model.links[first].warning(format!(
                        "its spheres touch those of {other} at rest, so the planner ignores the pair"
                    ))
                };
                let text = if matches!(target, Target::Xrdf) {
                    planner.xrdf()
                } else {
                    planner.curobo(files.path(0), path)
                };
                of_text(text).with_warnings(at_rest.iter().map(warning))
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

    /// What [`save_preview`](Self::save_preview) writes. The hulls have the names that they get in the robot's own format.
    ///
    /// # Errors
    ///
    /// As [`Preview::output`].
    pub fn preview(&self, path: impl AsRef<Path>) -> Result<Output<'static>> {
        self.preview_named_as(path, None)
    }

    /// As [`preview`](Self::preview), with the names that the hulls have in an [`output`](Self::output).
    ///
    /// # Errors
    ///
    /// As [`Preview::output`] and [`Preview::named_as`].
    pub fn preview_named_as(
        &self,
        path: impl AsRef<Path>,
        output: Option<&Output>,
    ) -> Result<Output<'static>> {
        let (model, mut links, mut names) = (&self.description.model, Vec::new(), Vec::new());
        let mut written = self.hull_names(output)?.into_iter();
        // A robot has z up, and a preview has y.
        let upright = turn_between(&Vec3::z(), &Vec3::y()).to_homogeneous();
        let poses = Postures::new(model, &self.params)?.at_rest();
        for ((link, collider), pose) in model.links.iter().zip(&self.colliders.by_link).zip(poses) {
            let Some(collider) = collider else { continue };
            let (place, part) = (upright * pose.to_homogeneous(), &self.colliders.parts[collider.part]);
            let mesh = part.mesh.clone().transformed(&(place * collider.frame))?;
            let hulls = collider.shapes().fine_hulls();
            let hulls = hulls.iter().map(|hull| moved(hull, &place)).collect::<Result<Vec<_>>>()?;
            names.extend((0..hulls.len()).map(|index| {
                let name = match part.fit {
                    Some(_) => written.next(),
                    None => {
                        link.collisions[index].name.clone().filter(|_| link.collisions.len() == hulls.len())
                    }
                };
                name.unwrap_or_else(|| format!("collider {index} of {}", link.name))
            }));
            links.push((mesh, hulls, part.fit.as_ref().and_then(Decomposition::reach)));
        }
        let preview = Preview::of_links(links.iter().map(|(mesh, hulls, reach)| (mesh, &hulls[..], *reach)));
        Ok(preview.title(&model.name).hull_names(names).output(path)?.inputs(self.sources.paths()))
    }

    /// The names of the new hulls in `output`, or in the robot's own format if that names none.
    fn hull_names(&self, output: Option<&Output>) -> Result<Vec<String>> {
        let names = output.map(Output::hull_names).transpose()?.filter(|names| !names.is_empty());
        let own = if matches!(self.description.format, Format::Urdf(_)) { "robot.urdf" } else { "robot.xml" };
        // A robot that cannot be written, as when a texture is missing, can still be looked at.
        Ok(names.or_else(|| self.output(own).ok()?.hull_names().ok()).unwrap_or_default())
    }
}

/// For each link of a URDF that has a shape and no inertial, that of its solid at this `density`.
fn weighed(
    description: &Description,
    colliders: &Colliders,
    density: Option<f64>,
) -> Result<Vec<Option<Inertial>>> {
    let inertial = |(link, collider): (usize, &Option<Collider>)| {
        let Format::Urdf(urdf) = &description.format else { return Ok(None) };
        let has_none = description.top.children[urdf.places[link].0].child("inertial").is_none();
        let Some((collider, density)) = collider.as_ref().zip(density).filter(|_| has_none) else {
            return Ok(None);
        };
        let solid =
            colliders.parts[collider.part].mesh.clone().transformed(&collider.frame)?.mass_properties();
        Inertial::of(&solid, density).map(Some).map_err(|error| Error::argument("density", error.to_string()))
    };
    colliders.by_link.iter().enumerate().map(inertial).collect()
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

    let description = Description::read(input, params)?;
    check_places(output.into_iter().chain(preview), description.inputs())?;
    match output.map(|path| Target::of(&description, path)).transpose()?.zip(output) {
        Some((Target::Urdf(_), path)) => check_sidecar(&path.with_extension("srdf")),
        _ => Ok(()),
    }
}
