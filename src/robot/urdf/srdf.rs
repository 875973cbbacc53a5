//! The SRDF beside a URDF, which tells planners and simulators what pairs of links to leave out.

use crate::io::write::tag::Tag;
use crate::robot::report::{Exclusion, Reason};

pub(crate) fn srdf(robot: &str, excluded: &[Exclusion]) -> String {
    let pair = |Exclusion { links: [first, second], reason }: &Exclusion| {
        // These are MoveIt's words.
        let reason = if *reason == Reason::Adjacent { "Adjacent" } else { "Default" };
        Tag::new("disable_collisions").with("link1", first).with("link2", second).with("reason", reason)
    };
    format!("{:#}", Tag::named("robot", robot).holding(excluded.iter().map(pair)))
}
