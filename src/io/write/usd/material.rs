//! Writes looks as `UsdPreviewSurface` materials, in the scope `Looks` of the model.

use std::io::{self, Write};

use super::identifier;
use crate::io::disk::{Folder, Sidecars};
use crate::io::write::look::{Look, Map, Role, Wrap};
use crate::io::write::scene::Scene;

pub(super) fn path(scene: &Scene, look: &Look) -> String {
    format!("/{}/Looks/{}", identifier(&scene.name), name(look))
}

/// Names that differ only in letters that USD lacks stay apart by the number.
fn name(look: &Look) -> String {
    identifier(&format!("{}_{}", look.name, look.index))
}

pub(super) fn write_all(out: &mut dyn Write, scene: &Scene, sidecars: &mut Sidecars) -> io::Result<()> {
    if scene.looks.by_slot.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n    def Scope \"Looks\"\n    {{")?;
    for look in scene.looks.by_slot.values() {
        let path = path(scene, look);
        writeln!(out, "        def Material \"{}\"\n        {{", name(look))?;
        writeln!(out, "            token outputs:surface.connect = <{path}/Surface.outputs:surface>")?;
        shader(out, "Surface", "UsdPreviewSurface", surface(look, &path))?;
        if !look.maps.is_empty() {
            let lines = ["string inputs:varname = \"st\"", "float2 outputs:result"].map(String::from);
            shader(out, "Coordinates", "UsdPrimvarReader_float2", lines.into())?;
        }
        for map in &look.maps {
            let folder = sidecars.folder(Folder::Meshes);
            let file = sidecars.add(format!("{folder}/{}", map.image.name), map.image.bytes.to_vec());
            shader(out, &format!("{:?}", map.role), "UsdUVTexture", texture(look, map, &path, &file))?;
        }
        writeln!(out, "        }}")?;
    }
    writeln!(out, "    }}")
}

fn shader(out: &mut dyn Write, name: &str, id: &str, lines: Vec<String>) -> io::Result<()> {
    writeln!(out, "            def Shader \"{name}\"\n            {{")?;
    writeln!(out, "                uniform token info:id = \"{id}\"")?;
    lines.iter().try_for_each(|line| writeln!(out, "                {line}"))?;
    writeln!(out, "            }}")
}

fn surface(look: &Look, path: &str) -> Vec<String> {
    let ([red, green, blue, opacity], [glow_red, glow_green, glow_blue]) = (look.color, look.emission);
    let inputs = [
        ("color3f", "diffuseColor", Role::Color, "rgb", format!("{:?}", (red, green, blue))),
        ("float", "opacity", Role::Opacity, "a", format!("{opacity:?}")),
        ("float", "metallic", Role::MetallicRoughness, "b", format!("{:?}", look.metallic)),
        ("float", "roughness", Role::MetallicRoughness, "g", format!("{:?}", look.roughness)),
        (
            "color3f",
            "emissiveColor",
            Role::Emission,
            "rgb",
            format!("{:?}", (glow_red, glow_green, glow_blue)),
        ),
        ("normal3f", "normal", Role::Normal, "rgb", "(0, 0, 1)".into()),
        ("float", "occlusion", Role::Occlusion, "r", "1".into()),
    ];
    let input = |(kind, name, role, channels, value)| match look.map(role) {
        Some(_) => format!("{kind} inputs:{name}.connect = <{path}/{role:?}.outputs:{channels}>"),
        None => format!("{kind} inputs:{name} = {value}"),
    };
    let cutoff = look.cutoff.map(|cutoff| format!("float inputs:opacityThreshold = {cutoff:?}"));
    inputs.map(input).into_iter().chain(cutoff).chain(["token outputs:surface".into()]).collect()
}

fn texture(look: &Look, map: &Map, path: &str, file: &str) -> Vec<String> {
    let (scale, bias): ([f64; 4], f64) = match map.role {
        Role::Color | Role::Opacity => (look.color, 0.0),
        Role::MetallicRoughness => ([1.0, look.roughness, look.metallic, 1.0], 0.0),
        Role::Emission => ([look.emission[0], look.emission[1], look.emission[2], 1.0], 0.0),
        Role::Normal => ([2.0, 2.0, 2.0, 1.0], -1.0),
        Role::Occlusion => ([1.0; 4], 0.0),
    };
    let space = if matches!(map.role, Role::Color | Role::Emission) { "sRGB" } else { "raw" };
    let [across, down] = map.wrap.map(|wrap| match wrap {
        Wrap::Repeat => "repeat",
        Wrap::Clamp => "clamp",
        Wrap::Mirror => "mirror",
    });
    let inputs = [
        format!("asset inputs:file = @./{file}@"),
        format!("float2 inputs:st.connect = <{path}/Coordinates.outputs:result>"),
        format!("token inputs:sourceColorSpace = \"{space}\""),
        format!("token inputs:wrapS = \"{across}\""),
        format!("token inputs:wrapT = \"{down}\""),
        format!("float4 inputs:scale = {:?}", <(_, _, _, _)>::from(scale)),
        format!("float4 inputs:bias = {:?}", (bias, bias, bias, 0.0)),
        "float3 outputs:rgb".into(),
    ];
    inputs.into_iter().chain(["r", "g", "b", "a"].map(|channel| format!("float outputs:{channel}"))).collect()
}
