//! The settings that become [`SliceParams`].

use super::{Kind, Settings, Value};
use crate::error::require;
use crate::{Cap, Length, Result, Roughness, SliceParams};

settings! {
    pub(super) struct Cuts {
        /// Close the cuts with caps.
        caps: bool = true,
        /// Make parts that do not touch into pieces of their own.
        islands: bool = true,
        /// Give each piece its hulls.
        colliders: bool = true,
        /// The material of the caps.
        cap_material: Material = Material(Cap::default().material),
        /// The caps' texture coordinates per unit of length.
        uv_scale: [f64; 2] = Cap::default().uv_scale.map(f64::from) => { unit: "U,V" },
        /// What is added to the caps' texture coordinates.
        uv_offset: [f64; 2] = Cap::default().uv_offset.map(f64::from) => { unit: "U,V" },
        /// Makes the caps rough, as of stone, with bumps of this height.
        rough: Option<Length> = None,
        /// The width of a rough cap's bumps.
        rough_scale: Length = Roughness::default().scale,
        /// A piece that is smaller than a cube of this side joins a neighbour.
        min_size: Option<Length> = None,
    }
}

impl Settings {
    pub(super) fn cuts(&self) -> Result<SliceParams> {
        let (cuts, mut params) = (self.read(Cuts::default())?, SliceParams::default());
        require(cuts.rough.is_some() || !self.has::<Cuts>("rough_scale"), "rough_scale", "needs rough")?;
        require(cuts.rough.is_none() || cuts.caps, "rough", "needs caps")?;
        let fit = self.fit(params.colliders.take().unwrap_or_default())?;
        let [scale, offset] = [cuts.uv_scale, cuts.uv_offset].map(|pair| pair.map(|value| value as f32));
        let cap = Cap::default().material(&cuts.cap_material.0).uv_scale(scale).uv_offset(offset);
        params.roughness =
            cuts.rough.map(|height| Roughness::default().amplitude(height).scale(cuts.rough_scale));
        (params.min_size, params.units) = (cuts.min_size, fit.units);
        params = params.cap(cuts.caps.then_some(cap)).islands(cuts.islands).memory_limit(fit.memory_limit);
        Ok(params.colliders(cuts.colliders.then_some(fit)))
    }

    /// The name of the caps' material.
    pub fn cap_material(&self) -> Result<String> {
        Ok(self.read(Cuts::default())?.cap_material.0)
    }
}

struct Material(String);

impl Value for Material {
    const KIND: Kind = Kind::Material;

    fn parse(text: &str) -> Result<Self, String> {
        Ok(Self(text.into()))
    }

    fn text(&self) -> Option<String> {
        Some(self.0.clone())
    }
}
