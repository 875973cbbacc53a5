//! What each engine accepts of a convex hull.

use std::str::FromStr;

use super::Params;
use crate::{Error, Result};

/// An engine with caps on its hulls, or with names that its importer looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// PhysX on the GPU: 64 vertices, 64 polygons, 32 vertices in a polygon, and an aspect under 100.
    PhysX,
    /// 255 triangles, which is 129 vertices.
    Unity,
    /// 256 vertices.
    Jolt,
    /// No caps. Its step time hardly follows the vertices, so [`Params::default_for`] allows 256.
    MuJoCo,
    /// No caps. Hulls are named `UCX_<mesh>_00`, and a GLB holds that mesh too.
    Unreal,
    /// Jolt's cap. Hulls' names end in `-convcolonly`.
    Godot,
    /// 128 edges, which no hull of 44 vertices exceeds.
    Box3D,
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match &*text.to_lowercase() {
            "physx" => Self::PhysX,
            "unity" => Self::Unity,
            "jolt" => Self::Jolt,
            "mujoco" => Self::MuJoCo,
            "unreal" => Self::Unreal,
            "godot" => Self::Godot,
            "box3d" => Self::Box3D,
            _ => {
                let problem = format!("`{text}` is not physx, unity, jolt, mujoco, unreal, godot or box3d");
                return Err(Error::argument("engine", problem));
            }
        })
    }
}

impl Params {
    /// The default settings as they suit `engine`, within its caps.
    pub fn default_for(engine: Engine) -> Self {
        match engine {
            Engine::MuJoCo => Self::default().max_vertices(256),
            _ => Self::default().for_engine(engine),
        }
    }

    /// Lowers the caps to what `engine` accepts. Those that are already lower stay.
    #[must_use]
    pub fn for_engine(mut self, engine: Engine) -> Self {
        let (vertices, polygons, face_vertices) = match engine {
            Engine::PhysX => (64, Some(64), Some(32)),
            Engine::Box3D => (44, None, None),
            Engine::Unity => (129, None, None),
            Engine::Jolt | Engine::Godot => (256, None, None),
            Engine::MuJoCo | Engine::Unreal => return self,
        };
        if engine == Engine::PhysX {
            self.max_aspect = Some(self.max_aspect.map_or(100.0, |most| most.min(100.0)));
        }
        self.max_vertices = self.max_vertices.min(vertices);
        self.max_polygons = self.max_polygons.into_iter().chain(polygons).min();
        self.max_face_vertices = self.max_face_vertices.into_iter().chain(face_vertices).min();
        self
    }
}
