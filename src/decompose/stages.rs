//! The stages one at a time, for the benchmarks. This is not part of the stable API.

use std::hint::black_box;

use fastrand::Rng;

use super::{
    budget, dissolve::dissolve, finish::hulls_of, job::Job, merge::merge, part::Part, piece::Cut,
    piece::Piece, split::split,
};
use crate::geometry::Frame;
use crate::mesh::{Inside, orient, weld};
use crate::solid::Solid;
use crate::voxel::{Grid, rasterise};
use crate::{Control, Mesh, Params};

/// Calls `time` with each stage's name and a function that runs it alone on its real input.
pub fn for_each_stage(mesh: &Mesh, params: &Params, mut time: impl FnMut(&str, &dyn Fn())) -> Option<()> {
    let (bounds, control) = (mesh.bounds(), Control::new());
    let (unturned, limit) = (Frame::around(&bounds), params.tolerance.share_of(bounds.diagonal()));
    let (welded, spacing) = (weld(mesh, &unturned), budget::spacing(params, limit));
    time("weld", &|| _ = black_box(weld(mesh, &unturned)));
    time("align", &|| black_box(unturned).align(&mut welded.positions.clone(), &welded.triangles));
    time("orient", &|| _ = black_box(orient(welded.clone(), Inside::Filled)));

    let build = || Solid::of(mesh, &bounds, Inside::Filled, spacing, 2.0 * limit);
    let (solid, frame) = build();
    let grid = Grid::around(&solid.bounds, spacing);
    time("rasterise", &|| rasterise(&grid, solid.surface().iter(), black_box(&mut grid.no_bits())));
    time("solid", &|| _ = black_box(build()));

    let job = Job::new(params, &solid, &frame, &control);
    let whole = Part::of(Piece::whole(&solid));
    let middle = Cut::halving(&whole.points());
    time("cut", &|| _ = black_box(whole.cut(&solid, &middle)));
    let run_split = || split(&job, whole.clone(), usize::MAX, &mut Rng::with_seed(0));
    time("split", &|| _ = black_box(run_split()));
    let pieces = run_split()?;
    time("merge", &|| _ = black_box(merge(&job, pieces.clone())));
    let merged = merge(&job, pieces);
    let run_dissolve = || dissolve(&job, merged.clone(), &mut Rng::with_seed(0));
    time("dissolve", &|| _ = black_box(run_dissolve()));
    let clusters = run_dissolve();
    let simplify = || {
        clusters
            .iter()
            .map(|cluster| hulls_of(&job, &cluster.part, &[], &cluster.wrap.polytope.faces).ok())
            .collect::<Option<Vec<_>>>()
    };
    time("simplify", &|| _ = black_box(simplify()));
    let hulls: Vec<_> = simplify()?.into_iter().flatten().map(|finished| finished.hull).collect();
    time("error", &|| _ = black_box(solid.deviation(&hulls, super::ERROR_PRECISION * limit, limit)));
    Some(())
}
