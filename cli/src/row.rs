//! One timed decomposition, and its line in a report.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use super::files::about;
use super::report::{SURFACE_HINT, counted, counted_kinds, reach_note, short, tally};
use hullsmith::internal::diagonal;
use hullsmith::scene::decompose_objects;
use hullsmith::{
    Control, Decomposition, MassProperties, Mesh, Method, Params, Result, ShapeKind, Warning, decompose_with,
};

/// One input's line in a report.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(super) struct Row {
    pub input: String,
    pub triangles: usize,
    /// The parts of every kind.
    pub hulls: usize,
    /// A journal from before there were primitives has none.
    #[serde(default)]
    pub shapes: BTreeMap<ShapeKind, usize>,
    pub vertices: usize,
    pub error: f64,
    pub tolerance: f64,
    pub within_tolerance: bool,
    pub margin: f64,
    /// If given, the error counts only what stands in the way of a ball of this radius.
    #[serde(default)]
    pub reach: Option<f64>,
    pub diagonal: f64,
    #[serde(flatten)]
    pub mass: MassProperties,
    /// Whether the mesh was taken as a solid, and hardly is one.
    pub encloses_little: bool,
    pub seconds: f64,
    #[serde(default)]
    pub warnings: Vec<String>,
}

impl Row {
    pub fn summary(&self) -> String {
        let Self { input, vertices, error, seconds, .. } = self;
        let mut parts =
            if self.shapes.is_empty() { counted(self.hulls, "hull") } else { counted_kinds(&self.shapes) };
        if *vertices > 0 {
            parts += &format!(", {vertices} vertices");
        }
        let percent = 100.0 * error / self.diagonal;
        let mut line = format!("{input}: {parts}, error {} ({percent:.2}%), {seconds:.3} s", short(*error));
        line += &reach_note(self.reach);
        if self.margin > 0.0 {
            line += &format!(", beyond a margin of {}", short(self.margin));
        }
        if !self.within_tolerance {
            line += match self.margin > 5.0 * self.tolerance {
                true => "; the tolerance is too fine for the margin's corners",
                false => "; the tolerance needs more hulls than --max-hulls allows",
            };
        }
        if self.encloses_little {
            line += SURFACE_HINT;
        }
        line
    }
}

/// Decomposes each of the `objects` in the file at `path`, and times only that.
pub(super) fn timed(
    path: &Path,
    objects: &[(String, Mesh)],
    params: &Params,
    control: &Control,
) -> Result<(Vec<Decomposition>, Row)> {
    let start = Instant::now();
    let all = match objects {
        [(_, mesh)] => decompose_with(mesh, params, control).map(|parts| vec![parts]),
        _ => decompose_objects(objects, params, control),
    };
    let all = all.map_err(about(path))?;
    let seconds = start.elapsed().as_secs_f64();
    let shapes = all.iter().flat_map(|parts| parts.hulls().iter().zip(parts.primitives()));
    let largest = |figure: fn(&Decomposition) -> f64| all.iter().map(figure).fold(0.0, f64::max);
    let row = Row {
        seconds,
        warnings: shared_warnings(&all),
        reach: all.iter().filter_map(Decomposition::reach).reduce(f64::max),
        input: path.display().to_string(),
        triangles: objects.iter().map(|(_, mesh)| mesh.triangles().len()).sum(),
        hulls: all.iter().map(|parts| parts.hulls().len()).sum(),
        shapes: tally(shapes.clone().map(|(_, primitive)| ShapeKind::of(*primitive))),
        vertices: shapes
            .filter(|(_, primitive)| primitive.is_none())
            .map(|(hull, _)| hull.vertices().len())
            .sum(),
        error: largest(Decomposition::error),
        tolerance: largest(Decomposition::tolerance),
        within_tolerance: all.iter().all(Decomposition::within_tolerance),
        margin: largest(Decomposition::margin),
        diagonal: diagonal(objects.iter().map(|(_, mesh)| mesh)),
        encloses_little: params.method == Method::Solid
            && objects
                .iter()
                .zip(&all)
                .all(|((_, mesh), parts)| mesh.encloses_little(parts.mass_properties().volume)),
        mass: MassProperties::sum(all.iter().map(Decomposition::mass_properties)),
    };
    Ok((all, row))
}

/// A region or a mate need touch only one of the objects.
fn shared_warnings(all: &[Decomposition]) -> Vec<String> {
    let of_first = all.first().map(Decomposition::warnings).unwrap_or_default();
    let is_shared = |warning: &&Warning| all.iter().all(|parts| parts.warnings().contains(warning));
    of_first.iter().filter(is_shared).map(Warning::to_string).collect()
}
