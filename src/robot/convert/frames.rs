//! Poses, as MJCF's attributes.

use crate::io::write::tag::spaced;
use crate::robot::model::Pose;

pub(super) fn placement(pose: &Pose) -> [(&'static str, String); 2] {
    let turn = pose.rotation;
    [("pos", spaced(&pose.translation.vector)), ("quat", spaced([turn.w, turn.i, turn.j, turn.k]))]
}
