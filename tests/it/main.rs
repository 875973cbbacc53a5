//! Tests of the public API and the command, in one binary so that they link once.

mod arrays;
#[cfg(feature = "cli")]
mod baked;
#[cfg(feature = "cli")]
mod batch;
#[cfg(feature = "formats")]
mod collada;
#[cfg(feature = "rapier-0_36")]
mod collapse;
mod combinations;
#[cfg(feature = "cli")]
mod command;
#[cfg(feature = "formats")]
mod compressed;
mod contact;
mod controls;
mod destruct;
#[cfg(feature = "cli")]
mod exports;
#[cfg(feature = "formats")]
mod fbx;
#[cfg(all(feature = "formats", feature = "rapier-0_36"))]
#[path = "../../data/generator/figure.rs"]
mod figure;
#[cfg(feature = "formats")]
mod files;
#[cfg(feature = "cli")]
mod formats;
#[path = "../../data/generator/glb.rs"]
mod glb;
#[cfg(feature = "formats")]
mod gltf;
mod hulls;
#[path = "../../data/generator/level.rs"]
mod level;
mod levels;
#[cfg(feature = "cli")]
mod linkages;
#[cfg(feature = "cli")]
mod looks;
mod mass;
#[cfg(feature = "cli")]
mod materials;
mod oracle;
mod partition;
mod patterns;
#[cfg(feature = "rapier-0_36")]
mod physics;
mod pieces;
mod prepared;
#[cfg(feature = "cli")]
mod primitive_files;
mod primitives;
mod promises;
mod props;
#[cfg(all(feature = "formats", feature = "rapier-0_36"))]
mod ragdolls;
mod reach;
#[cfg(feature = "cli")]
mod robots;
#[cfg(feature = "rapier-0_36")]
mod rolling;
#[cfg(feature = "rapier-0_36")]
mod rubble;
#[cfg(feature = "cli")]
mod safety;
#[cfg(feature = "cli")]
mod scene_files;
#[cfg(feature = "rapier-0_36")]
#[path = "../../data/generator/scenes.rs"]
mod scenes;
#[cfg(feature = "rapier-0_36")]
mod seams;
mod search;
#[path = "../../data/generator/shapes.rs"]
mod shapes;
#[cfg(feature = "rapier-0_36")]
mod sliding;
mod solid;
#[cfg(feature = "serde")]
mod stored;
mod stress;
#[cfg(feature = "rapier-0_36")]
mod structures;
mod surface;
#[cfg(feature = "cli")]
mod units;
#[cfg(all(feature = "formats", feature = "rapier-0_36"))]
mod walking;
