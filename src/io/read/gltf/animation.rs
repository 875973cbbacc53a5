//! The animations of a glTF's nodes. A spline is taken as straight between its keys.

use gltf::json::{Accessor, Index};
use nalgebra::Vector4;
use serde::Deserialize;
use serde_json::Value;

use super::accessor::Accessors;
use super::document::item;
use crate::io::fault::Fault;
use crate::io::read::builder::Budget;
use crate::scene::animation::{Animation, Property, Track};

#[derive(Deserialize)]
struct Stored {
    name: Option<String>,
    channels: Vec<Channel>,
    samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
struct Channel {
    sampler: Index<Sampler>,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    node: Option<usize>,
    path: String,
}

#[derive(Deserialize)]
struct Sampler {
    input: Index<Accessor>,
    output: Index<Accessor>,
    #[serde(default)]
    interpolation: String,
}

/// `places` has the index in the scene of each node of the file.
pub(super) fn read(
    json: &Value,
    accessors: Accessors,
    places: &[Option<usize>],
) -> Result<Vec<Animation>, Fault> {
    let stored = Option::<Vec<Stored>>::deserialize(json)
        .map_err(|error| Fault::new(format!("bad animation: {error}")))?;
    let (mut animations, mut budget) = (Vec::new(), Budget::default());
    for (index, Stored { name, channels, samplers }) in stored.into_iter().flatten().enumerate() {
        let mut tracks = Vec::new();
        for Channel { sampler, target } in channels {
            let property = match &*target.path {
                "translation" => Property::Translation,
                "rotation" => Property::Rotation,
                "scale" => Property::Scale,
                _ => continue,
            };
            let Some(node) = target.node.and_then(|node| *places.get(node)?) else { continue };
            let Sampler { input, output, interpolation } = item(&samplers, sampler, "sampler")?;
            budget.add(accessors.buffers.document.count(*input))?;
            // A spline has a tangent before each value, and one after it.
            let (times, stride) =
                (accessors.read::<1>(*input)?, if interpolation == "CUBICSPLINE" { 3 } else { 1 });
            let values = accessors.read_exactly::<4>(*output, stride * times.len())?;
            let values = values.into_iter().skip(stride / 2).step_by(stride).map(Vector4::from);
            let keys: Vec<(f64, Vector4<f64>)> = times.into_flattened().into_iter().zip(values).collect();
            if !keys.is_sorted_by_key(|key| key.0)
                || keys.iter().any(|(time, value)| !(time + value.sum()).is_finite())
            {
                return Err(Fault::new(format!(
                    "animation {index} has keys that are out of order or not finite"
                )));
            }
            tracks.extend((!keys.is_empty()).then_some(Track {
                node,
                property,
                keys,
                is_stepped: interpolation == "STEP",
            }));
        }
        let name = name.unwrap_or_else(|| format!("animation {index}"));
        animations.extend((!tracks.is_empty()).then_some(Animation { name, tracks }));
    }
    Ok(animations)
}
