//! A piece's stored form.
//!
//! Formats that name no fields cannot tell that one is missing. So there the version says which
//! fields are read.

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::lump::Origin;
use super::piece::Piece;
use crate::version::{Version, next_field};
use crate::{Hull, MassProperties, Mesh};

const FIELDS: [&str; 7] = ["version", "origin", "mass", "mesh", "hulls", "body", "tolerance"];

#[derive(Serialize, Deserialize)]
#[serde(rename = "Piece")]
struct Stored<O = Origin, M = Mesh, H = Vec<Hull>> {
    version: Version<4>,
    origin: O,
    mass: MassProperties,
    mesh: M,
    hulls: H,
    #[serde(default)]
    body: SinceVersion2,
    #[serde(default)]
    tolerance: Option<f64>,
}

#[derive(Default, Serialize, Deserialize)]
struct SinceVersion2 {
    solid_triangles: Option<u32>,
    sheet_weight: f64,
    overlaps: bool,
}

#[derive(Deserialize)]
#[serde(rename = "Origin")]
struct OriginUntilVersion2 {
    diagonal: f64,
    depth: u32,
    #[serde(rename = "uncapped")]
    _open_outlines: usize,
    walls: Vec<([f64; 3], f64)>,
}

impl From<OriginUntilVersion2> for Origin {
    fn from(OriginUntilVersion2 { diagonal, depth, walls, .. }: OriginUntilVersion2) -> Self {
        Self { diagonal, depth, walls, sheet_weight: 0.0 }
    }
}

impl Serialize for Piece {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { origin, mass, mesh, hulls, solid_triangles, overlaps, tolerance } = self;
        let body = SinceVersion2 {
            solid_triangles: *solid_triangles,
            sheet_weight: origin.sheet_weight,
            overlaps: *overlaps,
        };
        Stored { version: Version, origin, mass: *mass, mesh, hulls, body, tolerance: *tolerance }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Piece {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { origin, mass, mesh, hulls, body, tolerance, .. } =
            deserializer.deserialize_struct("Piece", &FIELDS, AnyVersion)?;
        let SinceVersion2 { solid_triangles, sheet_weight, overlaps } = body;
        Ok(Self {
            origin: Origin { sheet_weight, ..origin },
            mass,
            mesh,
            hulls,
            solid_triangles,
            overlaps,
            tolerance,
        })
    }
}

struct AnyVersion;

impl<'de> Visitor<'de> for AnyVersion {
    type Value = Stored;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a piece")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Stored, A::Error> {
        Stored::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Stored, A::Error> {
        let number: u32 = next_field(&mut fields)?;
        Ok(Stored {
            version: number.try_into().map_err(Error::custom)?,
            origin: match number {
                1 | 2 => next_field::<OriginUntilVersion2, A>(&mut fields)?.into(),
                _ => next_field(&mut fields)?,
            },
            mass: next_field(&mut fields)?,
            mesh: next_field(&mut fields)?,
            hulls: next_field(&mut fields)?,
            body: if number >= 2 { next_field(&mut fields)? } else { SinceVersion2::default() },
            tolerance: if number >= 4 { next_field(&mut fields)? } else { None },
        })
    }
}
