//! Writes the stored forms as JSON.

use std::io::{self, Write};

use super::Content;
use super::format::{ContentKind, Format, Holds, Instances};
use super::scene::Scene;
use crate::ShapeKind;
use crate::io::disk::Sidecars;
use crate::io::stored::Named;

pub(super) const FORMAT: Format = Format {
    name: "JSON",
    extensions: &["json"],
    kinds: &[ContentKind::Hulls, ContentKind::Pieces, ContentKind::Level, ContentKind::Ragdoll],
    up: None,
    settings: &[],
    holds: |_| Holds {
        primitives: ShapeKind::ALL,
        hulls_with_pieces: true,
        attribute: |_, _| true,
        instances: Instances::Scaled,
        ..Holds::HULLS_ONLY
    },
    write,
};

fn write(scene: &Scene, out: &mut dyn Write, _: &mut Sidecars) -> io::Result<()> {
    let named = |&(name, _, decomposition): &(&str, _, _)| Named { name: name.into(), decomposition };
    Ok(match scene.content {
        Content::Hulls(_, parts) => serde_json::to_writer(out, parts),
        Content::Objects(objects) => {
            serde_json::to_writer(out, &objects.iter().map(named).collect::<Vec<_>>())
        }
        Content::Pieces(pieces) | Content::Colliders(pieces) => serde_json::to_writer(out, pieces),
        Content::Chunks(asset) => serde_json::to_writer(out, asset),
        Content::Level(_, level) => serde_json::to_writer(out, level),
        Content::Ragdoll(_, ragdoll) => serde_json::to_writer(out, ragdoll),
    }?)
}
