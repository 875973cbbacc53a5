//! The settings that choose how a mesh breaks.

use super::{Kind, Settings, Value, direction, numbers};
use crate::error::require;
use crate::{FractureParams, Pattern, Region, Result};

settings! {
    pub(super) struct Layout {
        /// The number of pieces. Islands may add to it.
        pieces: usize = FractureParams::default().pieces,
        /// Whether the mesh breaks into Voronoi cells, or along random planes.
        pattern: Family = Family::Voronoi,
        /// The same seed gives the same pieces.
        seed: u64 = FractureParams::default().seed,
        /// With planes, the axes that their normals may use, such as xz.
        axes: Option<String> = None => { unit: "AXES" },
        /// Makes the cells smallest around a point. With glass, it makes radial and ring cracks there.
        impact: Option<Ball> = None => { unit: "X,Y,Z,RADIUS" },
        /// Cuts straight through a pane with this normal.
        glass: Option<[f64; 3]> = None => { unit: "NX,NY,NZ" },
        /// Makes splinters along this grain.
        wood: Option<[f64; 3]> = None,
        /// Makes bricks of this length, height and depth, in courses along the upward direction.
        bricks: Option<[f64; 3]> = None => { unit: "LENGTH,HEIGHT,DEPTH" },
        /// The model's upward direction: an axis such as z or -y, or three numbers.
        up: Direction = Direction([0.0, 1.0, 0.0]),
        /// Voronoi sites of your own.
        sites: Vec<[f64; 3]> = Vec::new() => { flag: "site" },
        /// Breaks only this ball, and leaves the rest whole around a crater.
        within: Option<Ball> = None => { unit: "X,Y,Z,RADIUS" },
    }
}

impl Settings {
    pub(super) fn layout(&self) -> Result<FractureParams> {
        let layout = self.read(Layout::default())?;
        let is_counted_twice = layout.bricks.is_some() && self.has::<Layout>("pieces");
        require(!is_counted_twice, "pieces", "cannot be combined with bricks, whose size sets their number")?;
        let mut params =
            FractureParams::default().pieces(layout.pieces).seed(layout.seed).pattern(layout.pattern()?);
        params.region = layout.within.map(|Ball(center, radius)| Region::Sphere { center, radius });
        Ok(params)
    }
}

impl Layout {
    fn pattern(&self) -> Result<Pattern> {
        let mut cells = self.cells();
        if let Family::Voronoi = self.pattern {
            require(self.axes.is_none(), "axes", "needs the pattern planes")?;
            let problem = "takes at most one of sites, wood, bricks, and impact or glass or both";
            require(cells.len() <= 1, "pattern", problem)?;
            return Ok(cells.pop().unwrap_or(Pattern::Voronoi));
        }
        require(cells.is_empty(), "pattern", "must be voronoi for impact, glass, wood, bricks and sites")?;
        let axes = self.axes.as_deref().unwrap_or("xyz");
        require(axes.chars().all(|letter| "xyz".contains(letter)), "axes", "must be letters from xyz")?;
        Ok(Pattern::Planes { axes: ['x', 'y', 'z'].map(|letter| axes.contains(letter)) })
    }

    /// Each pattern of cells that was asked for.
    fn cells(&self) -> Vec<Pattern> {
        let struck = match (self.impact, self.glass) {
            (Some(Ball(point, radius)), Some(normal)) => Some(Pattern::Radial { point, normal, radius }),
            (Some(Ball(point, radius)), None) => Some(Pattern::Impact { point, radius }),
            (None, normal) => normal.map(|normal| Pattern::Glass { normal }),
        };
        let wood = self.wood.map(|grain| Pattern::Wood { grain });
        let bricks = self.bricks.map(|size| Pattern::Bricks { size, up: self.up.0 });
        let sites = (!self.sites.is_empty()).then(|| Pattern::Sites(self.sites.clone()));
        [struck, wood, bricks, sites].into_iter().flatten().collect()
    }
}

enum Family {
    Voronoi,
    Planes,
}

impl Value for Family {
    const KIND: Kind = Kind::Word(&["voronoi", "planes"]);

    fn parse(text: &str) -> Result<Self, String> {
        match text {
            "voronoi" => Ok(Self::Voronoi),
            "planes" => Ok(Self::Planes),
            _ => Err(format!("`{text}` is not voronoi or planes")),
        }
    }

    fn text(&self) -> Option<String> {
        Some(if matches!(self, Self::Voronoi) { "voronoi" } else { "planes" }.into())
    }
}

#[derive(Clone, Copy)]
struct Ball([f64; 3], f64);

impl Value for Ball {
    const KIND: Kind = Kind::Tuple(&[("center", Kind::Numbers(3)), ("radius", Kind::Number)]);

    fn parse(text: &str) -> Result<Self, String> {
        numbers(text).map(|[x, y, z, radius]| Self([x, y, z], radius))
    }
}

struct Direction([f64; 3]);

impl Value for Direction {
    const KIND: Kind = Kind::Direction;

    fn parse(text: &str) -> Result<Self, String> {
        direction(text).map(Self)
    }

    fn text(&self) -> Option<String> {
        self.0.text()
    }
}
