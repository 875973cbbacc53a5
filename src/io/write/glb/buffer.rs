//! A GLB's binary chunk, with the views and accessors that lead into it.

use std::collections::BTreeMap;

use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::buffer::{Target, View};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root};

use crate::Attribute;
use crate::geometry::{Bounds, Vec3};
use crate::io::names::{Names, plain};
use crate::mesh::Channel;

#[derive(Default)]
pub(super) struct Buffer {
    pub root: Root,
    pub bytes: Vec<u8>,
}

impl Buffer {
    /// Triangles with their attributes, with `origin` at zero.
    pub fn primitive(
        &mut self,
        positions: &[[f64; 3]],
        triangles: &[[u32; 3]],
        channels: &[Channel],
        origin: &Vec3,
        material: Option<usize>,
    ) -> Primitive {
        let points: Vec<[f32; 3]> =
            positions.iter().map(|&point| (Vec3::from(point) - origin).cast().into()).collect();
        let bounds =
            points.iter().fold(Bounds::EMPTY, |bounds, point| bounds.with(&point.map(f64::from).into()));
        let positions = self.floats(points.as_flattened(), 3);
        let accessor = &mut self.root.accessors[positions.value()];
        (accessor.min, accessor.max) =
            (Some(bounds.min.as_slice().into()), Some(bounds.max.as_slice().into()));
        let mut attributes = BTreeMap::from([(Valid(Semantic::Positions), positions)]);
        for (semantic, channel) in semantics(channels) {
            attributes.insert(Valid(semantic), self.floats(&within_specification(channel), channel.width));
        }
        let words = triangles.as_flattened().iter().map(|index| index.to_le_bytes());
        Primitive {
            attributes,
            indices: Some(self.accessor(words, 1, ComponentType::U32, Target::ElementArrayBuffer)),
            material: material.map(|index| Index::new(index as u32)),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: None,
        }
    }

    pub fn view(&mut self, bytes: impl Iterator<Item = u8>, target: Option<Target>) -> Index<View> {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        let length = self.bytes.len() - start;
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.root.push(View {
            buffer: Index::new(0),
            byte_offset: Some(start.into()),
            byte_length: length.into(),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: None,
        })
    }

    fn floats(&mut self, values: &[f32], width: usize) -> Index<Accessor> {
        self.accessor(
            values.iter().map(|value| value.to_le_bytes()),
            width,
            ComponentType::F32,
            Target::ArrayBuffer,
        )
    }

    fn accessor(
        &mut self,
        words: impl ExactSizeIterator<Item = [u8; 4]>,
        width: usize,
        component: ComponentType,
        target: Target,
    ) -> Index<Accessor> {
        let accessor = Accessor {
            count: (words.len() / width).into(),
            buffer_view: Some(self.view(words.flatten(), Some(target))),
            byte_offset: None,
            component_type: Valid(GenericComponentType(component)),
            type_: Valid([Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4][width - 1]),
            normalized: false,
            min: None,
            max: None,
            sparse: None,
            name: None,
            extensions: None,
            extras: None,
        };
        self.root.push(accessor)
    }
}

/// The channels that glTF can hold, each with its name there. UV sets must be numbered without gaps.
fn semantics(channels: &[Channel]) -> impl Iterator<Item = (Semantic, &Channel)> {
    let mut names = Names::default();
    channels.iter().filter(|channel| channel.width <= 4).map(move |channel| {
        let others = channels.iter().map(|other| &other.attribute);
        let semantic = match &channel.attribute {
            Attribute::Normal => Semantic::Normals,
            Attribute::Tangent => Semantic::Tangents,
            Attribute::Color => Semantic::Colors(0),
            Attribute::Uv(set) => Semantic::TexCoords(
                others.filter(|other| matches!(other, Attribute::Uv(low) if low < set)).count() as u32,
            ),
            Attribute::Custom(name) => Semantic::Extras(names.unique(&plain(name))),
        };
        (semantic, channel)
    })
}

/// glTF allows only unit directions, signs of one, and colours from zero to one.
fn within_specification(channel: &Channel) -> Vec<f32> {
    let mut values = channel.values.clone();
    for row in values.chunks_mut(channel.width) {
        match (&channel.attribute, row) {
            (Attribute::Normal | Attribute::Tangent, [x, y, z, sign @ ..]) => {
                let direction = Vec3::from([*x, *y, *z].map(f64::from)).try_normalize(0.0);
                [*x, *y, *z] = direction.unwrap_or(Vec3::y()).cast().into();
                sign.iter_mut().for_each(|sign| *sign = sign.signum());
            }
            (Attribute::Color, row) => row.iter_mut().for_each(|part| *part = part.clamp(0.0, 1.0)),
            _ => {}
        }
    }
    values
}
