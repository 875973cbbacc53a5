//! The flags that choose how a mesh breaks.

use clap::{Args, ValueEnum};

use super::numbers;
use crate::error::require;
use crate::{FractureParams, Pattern, Region, Result};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Kind {
    Planes,
    Voronoi,
}

#[derive(Args)]
#[command(next_help_heading = "Pattern")]
pub struct PatternOptions {
    /// The number of pieces; islands may add to it
    #[arg(long, value_name = "N", default_value_t = 20)]
    pieces: usize,
    /// Random planes, or cells
    #[arg(long, value_enum, default_value = "voronoi")]
    pattern: Kind,
    /// The same seed gives the same pieces
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// With planes: the axes that normals may use, such as xz
    #[arg(long, group = "layout")]
    axes: Option<String>,
    /// Make the cells smallest around a point; with --glass, make radial and ring cracks there
    #[arg(long, value_name = "X,Y,Z,RADIUS", value_parser = numbers::<4>, allow_hyphen_values = true, conflicts_with_all = ["axes", "site", "wood", "bricks"])]
    impact: Option<[f64; 4]>,
    /// Cut straight through a pane with this normal
    #[arg(long, value_name = "NX,NY,NZ", value_parser = numbers::<3>, allow_hyphen_values = true, group = "layout")]
    glass: Option<[f64; 3]>,
    /// Make splinters along this grain
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true, group = "layout")]
    wood: Option<[f64; 3]>,
    /// Make bricks of this size, in courses along --up or else y
    #[arg(long, value_name = "LENGTH,HEIGHT,DEPTH", value_parser = numbers::<3>, group = "layout", conflicts_with = "pieces")]
    bricks: Option<[f64; 3]>,
    /// A Voronoi site of your own; may be repeated
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true, group = "layout")]
    site: Vec<[f64; 3]>,
    /// Break only this ball, and leave the rest whole around a crater
    #[arg(long, value_name = "X,Y,Z,RADIUS", value_parser = numbers::<4>, allow_hyphen_values = true)]
    within: Option<[f64; 4]>,
}

impl PatternOptions {
    pub fn params(&self, up: Option<[f64; 3]>) -> Result<FractureParams> {
        let up = up.unwrap_or([0.0, 1.0, 0.0]);
        let mut params =
            FractureParams::default().pieces(self.pieces).pattern(self.pattern(up)?).seed(self.seed);
        params.region = self.within.map(|[x, y, z, radius]| Region::Sphere { center: [x, y, z], radius });
        Ok(params)
    }

    fn pattern(&self, up: [f64; 3]) -> Result<Pattern> {
        if self.pattern == Kind::Voronoi {
            require(self.axes.is_none(), "axes", "needs --pattern planes")?;
            return Ok(self.cells(up).unwrap_or(Pattern::Voronoi));
        }
        require(
            self.cells(up).is_none(),
            "pattern",
            "--impact, --glass, --wood, --bricks and --site need voronoi",
        )?;
        let axes = self.axes.as_deref().unwrap_or("xyz");
        require(axes.chars().all(|letter| "xyz".contains(letter)), "axes", "must be letters from xyz")?;
        Ok(Pattern::Planes { axes: ['x', 'y', 'z'].map(|letter| axes.contains(letter)) })
    }

    fn cells(&self, up: [f64; 3]) -> Option<Pattern> {
        let struck = match (self.impact, self.glass) {
            (Some([x, y, z, radius]), Some(normal)) => {
                Some(Pattern::Radial { point: [x, y, z], normal, radius })
            }
            (Some([x, y, z, radius]), None) => Some(Pattern::Impact { point: [x, y, z], radius }),
            (None, normal) => normal.map(|normal| Pattern::Glass { normal }),
        };
        struck
            .or(self.wood.map(|grain| Pattern::Wood { grain }))
            .or(self.bricks.map(|size| Pattern::Bricks { size, up }))
            .or((!self.site.is_empty()).then(|| Pattern::Sites(self.site.clone())))
    }
}
