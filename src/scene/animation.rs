//! How the nodes of a scene move over time.
#![cfg_attr(not(feature = "formats"), allow(dead_code, reason = "only files have animations"))]

use std::collections::BTreeMap;

use nalgebra::Vector4;

use super::Scene;
use crate::geometry::{EPSILON, Mat4, Turn};

#[derive(Clone, Debug)]
pub(crate) struct Animation {
    pub name: String,
    pub tracks: Vec<Track>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
}

/// One property of one node, with at least one key.
#[derive(Clone, Debug)]
pub(crate) struct Track {
    pub node: usize,
    pub property: Property,
    /// Each time with its value, in order. The fourth number belongs only to a rotation.
    pub keys: Vec<(f64, Vector4<f64>)>,
    /// Whether each value lasts until the next. Otherwise they blend.
    pub is_stepped: bool,
}

impl Track {
    fn at(&self, time: f64) -> Vector4<f64> {
        let next = self.keys.partition_point(|(own, _)| *own <= time);
        let (start, from) = self.keys[next.saturating_sub(1)];
        let Some(&(end, to)) = self.keys.get(next).filter(|_| next > 0 && !self.is_stepped) else {
            return from;
        };
        let is_long_way = self.property == Property::Rotation && from.dot(&to) < 0.0;
        from.lerp(&if is_long_way { -to } else { to }, (time - start) / (end - start))
    }

    /// Exporters write a track for every node, whether it moves or not.
    pub fn moves(&self) -> bool {
        let first = self.keys[0].1;
        self.keys.iter().any(|(_, value)| (value - first).amax() > 10.0 * EPSILON * first.amax().max(1.0))
    }
}

impl Scene {
    /// For each node, whether an animation moves it within its parent.
    pub(crate) fn animated(&self) -> Vec<bool> {
        let mut is_animated = vec![false; self.nodes.len()];
        let tracks = self.animations.iter().flat_map(|animation| &animation.tracks);
        tracks.filter(|track| track.moves()).for_each(|track| is_animated[track.node] = true);
        is_animated
    }
}

impl Animation {
    /// The time of every key, in order.
    pub fn times(&self) -> Vec<f64> {
        let mut times: Vec<f64> =
            self.tracks.iter().flat_map(|track| &track.keys).map(|(time, _)| *time).collect();
        times.sort_unstable_by(f64::total_cmp);
        times.dedup();
        times
    }

    /// Each node's transform into its parent's frame at `time`.
    pub fn locals(&self, scene: &Scene, time: f64) -> Vec<Mat4> {
        let (mut locals, mut moved) = (scene.locals(), BTreeMap::new());
        for track in &self.tracks {
            let (trs, value) =
                (moved.entry(track.node).or_insert_with(|| scene.nodes[track.node].rest()), track.at(time));
            match track.property {
                Property::Translation => trs.pose.translation = value.xyz().into(),
                Property::Rotation => {
                    trs.pose.rotation = Turn::try_new(value.into(), 0.0).unwrap_or(trs.pose.rotation)
                }
                Property::Scale => trs.scale = value.xyz(),
            }
        }
        moved.into_iter().for_each(|(node, trs)| locals[node] = trs.matrix());
        locals
    }
}
