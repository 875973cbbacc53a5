//! The settings of a decomposition that are not plain fields of [`Params`].

use super::{Kind, Settings, Value, numbers};
use crate::error::require;
use crate::{Engine, Length, Params, Region, Result};

/// 16 TiB. A larger limit was probably given in bytes.
const MOST_MEBIBYTES: usize = 1 << 24;

settings! {
    pub(super) struct Fit {
        /// Applies that engine's caps on a hull, and its names in the files that are written.
        engine: Option<Engine> = None,
        /// Meshes in the same frame that no hull may enter.
        clear: Vec<Mate> = Vec::new() => { unit: "MATE" },
        /// Boxes in which a finer tolerance holds.
        fine_boxes: Vec<FineBox> = Vec::new() => { flag: "fine-box", unit: "X0,Y0,Z0,X1,Y1,Z1,TOLERANCE" },
        /// Spheres in which a finer tolerance holds.
        fine_spheres: Vec<FineSphere> = Vec::new() => { flag: "fine-sphere", unit: "X,Y,Z,RADIUS,TOLERANCE" },
        /// Work that is estimated to need more MiB of memory than this is refused.
        memory_limit: usize = (Params::default().memory_limit >> 20) as usize => { unit: "MIB" },
    }
}

impl Settings {
    /// The settings for hulls, on top of `defaults`.
    pub(super) fn fit(&self, mut defaults: Params) -> Result<Params> {
        let Fit { engine, fine_boxes, fine_spheres, memory_limit, .. } = self.read(Fit::default())?;
        require(memory_limit <= MOST_MEBIBYTES, "memory_limit", "is in MiB, and may be at most 16,777,216")?;
        if let Some(engine) = engine {
            defaults = Params::default_for(engine).effort(defaults.effort);
        }
        let mut params = self.read(defaults)?.memory_limit((memory_limit as u64) << 20);
        params.regions.extend(fine_boxes.into_iter().map(|FineBox(region, tolerance)| (region, tolerance)));
        params
            .regions
            .extend(fine_spheres.into_iter().map(|FineSphere(region, tolerance)| (region, tolerance)));
        params.mates.clone_from(&self.mates);
        params.validate()?;
        Ok(engine.into_iter().fold(params, Params::for_engine))
    }
}

/// Stands for a mesh in [`Settings::mates`].
struct Mate;

impl Value for Mate {
    const KIND: Kind = Kind::Mesh;

    fn parse(_: &str) -> Result<Self, String> {
        Err("takes a mesh, not text".into())
    }
}

struct FineBox(Region, Length);

impl Value for FineBox {
    const KIND: Kind =
        Kind::Tuple(&[("min", Kind::Numbers(3)), ("max", Kind::Numbers(3)), ("tolerance", Kind::Length)]);

    fn parse(text: &str) -> Result<Self, String> {
        let ([x0, y0, z0, x1, y1, z1], tolerance) = with_tolerance(text)?;
        Ok(Self(Region::Box { min: [x0, y0, z0], max: [x1, y1, z1] }, tolerance))
    }
}

struct FineSphere(Region, Length);

impl Value for FineSphere {
    const KIND: Kind =
        Kind::Tuple(&[("center", Kind::Numbers(3)), ("radius", Kind::Number), ("tolerance", Kind::Length)]);

    fn parse(text: &str) -> Result<Self, String> {
        let ([x, y, z, radius], tolerance) = with_tolerance(text)?;
        Ok(Self(Region::Sphere { center: [x, y, z], radius }, tolerance))
    }
}

fn with_tolerance<const N: usize>(text: &str) -> Result<([f64; N], Length), String> {
    let (end, _) = text
        .match_indices(',')
        .nth(N - 1)
        .ok_or(format!("expected {N} numbers and a tolerance, with commas between"))?;
    let (shape, tolerance) = (&text[..end], &text[end + 1..]);
    Ok((numbers(shape).map_err(|error| format!("{error} before the tolerance"))?, Length::parse(tolerance)?))
}
