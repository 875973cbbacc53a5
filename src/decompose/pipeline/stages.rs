//! The stages one at a time, for the benchmarks. This is not part of the stable API.

use std::hint::black_box;

use fastrand::Rng;

use crate::decompose::context::Context;
use crate::decompose::finish::finish;
use crate::decompose::merge::merge;
use crate::decompose::model::{Cut, Part};
use crate::decompose::relax::relax;
use crate::decompose::split::split;
use crate::decompose::tuning::pipeline::ERROR_PRECISION;
use crate::geometry::Frame;
use crate::mesh::weld;
use crate::solid::{Enclosure, Inside, Scope, Solid};
use crate::voxel::{Grid, rasterise};
use crate::{Control, Mesh, Params};

/// Calls `time` with each stage's name and a function that runs it alone on its real input.
pub fn for_each_stage(mesh: &Mesh, params: &Params, mut time: impl FnMut(&str, &dyn Fn())) -> Option<()> {
    let (bounds, control) = (mesh.bounds(), Control::new());
    let (unturned, tolerance) = (Frame::around(&bounds), params.tolerance.share_of(bounds.diagonal()));
    let (welded, detail) = (weld(mesh, &unturned), params.detail(bounds.diagonal()));
    time("weld", &|| _ = black_box(weld(mesh, &unturned)));
    time("align", &|| black_box(unturned).align(&mut welded.positions.clone(), &welded.triangles));
    time("orient", &|| _ = black_box(Enclosure::of(welded.clone(), Inside::Filled, detail.opening)));

    let build = || Solid::of(mesh, &bounds, Inside::Filled, detail);
    let (solid, frame) = build();
    let grid = Grid::around(&solid.bounds, detail.spacing);
    time("rasterise", &|| rasterise(&grid, solid.surface().iter(), black_box(&mut grid.no_bits())));
    time("solid", &|| _ = black_box(build()));

    let context = Context::new(params, &solid, &frame, &control);
    let whole = Part::whole(&solid);
    let middle = Cut::halving(&whole.points());
    time("cut", &|| _ = black_box(whole.cut(&solid, &middle)));
    let run_split = || split(&context, vec![whole.clone()], usize::MAX, &mut Rng::with_seed(0));
    time("split", &|| _ = black_box(run_split()));
    let fragments = run_split()?;
    time("merge", &|| _ = black_box(merge(&context, fragments.clone())));
    let merged = merge(&context, fragments);
    let run_relax = || relax(&context, merged.clone(), 1, &mut Rng::with_seed(0));
    time("relax", &|| _ = black_box(run_relax()));
    let clusters = run_relax();
    let simplify = || finish(&context, clusters.clone()).ok();
    time("simplify", &|| _ = black_box(simplify()));
    let hulls = simplify()?.hulls;
    time("error", &|| {
        _ = black_box(solid.excess_bound(
            &hulls,
            ERROR_PRECISION * tolerance,
            tolerance,
            0.0,
            Scope::Everywhere,
        ))
    });
    Some(())
}
