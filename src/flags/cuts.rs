//! The flags that become [`SliceParams`].

use clap::Args;

use super::numbers;
use crate::{Cap, Length, Params, Roughness, SliceParams};

#[derive(Args)]
pub struct CutOptions {
    /// Leave the cuts open
    #[arg(long)]
    no_caps: bool,
    /// Keep parts that do not touch in one piece
    #[arg(long)]
    no_islands: bool,
    /// The material of the caps
    #[arg(long, value_name = "NAME", default_value = "inside")]
    pub cap_material: String,
    /// The caps' texture coordinates per unit of length
    #[arg(long, value_name = "U,V", value_parser = numbers::<2>, default_value = "1,1", allow_hyphen_values = true)]
    uv_scale: [f64; 2],
    /// Added to the caps' texture coordinates
    #[arg(long, value_name = "U,V", value_parser = numbers::<2>, default_value = "0,0", allow_hyphen_values = true)]
    uv_offset: [f64; 2],
    /// Make the caps rough, as of stone, by this much: 1% of the diagonal, or 0.005 in the mesh's units
    #[arg(long, value_name = "DISTANCE", conflicts_with = "no_caps")]
    rough: Option<Length>,
    /// The width of a rough cap's bumps [default: 4%]
    #[arg(long, value_name = "DISTANCE", requires = "rough")]
    rough_scale: Option<Length>,
    /// Join each piece that is smaller than a cube of this side to a neighbour
    #[arg(long, value_name = "DISTANCE")]
    min_size: Option<Length>,
}

impl CutOptions {
    /// The settings for pieces whose hulls are made by `fit`.
    pub fn params(&self, fit: Params) -> SliceParams {
        let [scale, offset] = [self.uv_scale, self.uv_offset].map(|pair| pair.map(|value| value as f32));
        let cap = Cap::default().material(&self.cap_material).uv_scale(scale).uv_offset(offset);
        let mut params = SliceParams::default().cap((!self.no_caps).then_some(cap)).islands(!self.no_islands);
        let scale = self.rough_scale.unwrap_or(Roughness::default().scale);
        params.roughness = self.rough.map(|amplitude| Roughness::default().amplitude(amplitude).scale(scale));
        params.min_size = self.min_size;
        params.units = fit.units;
        params.memory_limit(fit.memory_limit).colliders(Some(fit))
    }
}
