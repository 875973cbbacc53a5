//! Writes USD as text: rigid bodies with UsdPhysics mass and convex colliders, in metres with z up.

mod layout;
mod material;

use std::io::{self, Write};

use super::format::{ContentKind, Format, Holds, Instances, MaterialSupport};
use super::inertial::Inertial;
use super::look::{Role, Wrap};
use super::scene::{Body, Collider, Scene};
use crate::geometry::{Bounds, Vec3};
use crate::io::disk::Sidecars;
use crate::io::materials::ImageKind;
use crate::io::names::Names;
use crate::io::palette::colour;
use crate::{Attribute, Mesh, Primitive, ShapeKind};

pub(super) const FORMAT: Format = Format {
    name: "USD",
    extensions: &["usda", "usd"],
    kinds: &[ContentKind::Hulls, ContentKind::Colliders, ContentKind::Level],
    up: Some([0.0, 0.0, 1.0]),
    settings: &["mass", "visual", "physics", "static_body"],
    holds: |export| Holds {
        bodies: true,
        primitives: ShapeKind::ALL,
        mesh_with_hulls: export.visual,
        attribute: |attribute, _| {
            matches!(attribute, Attribute::Normal | Attribute::Uv(0) | Attribute::Color)
        },
        instances: Instances::EvenlyScaled,
        materials: MaterialSupport::Looks {
            maps: Role::ALL,
            images: &[ImageKind::Png, ImageKind::Jpeg],
            wraps: &[Wrap::Repeat, Wrap::Clamp, Wrap::Mirror],
            statements: false,
        },
        ..Holds::HULLS_ONLY
    },
    write,
};

const RIGID_BODY: &str = r#" (prepend apiSchemas = ["PhysicsRigidBodyAPI", "PhysicsMassAPI"])"#;
const PRIMITIVE_COLLIDER: &str = r#" (prepend apiSchemas = ["PhysicsCollisionAPI"])"#;
const MESH_COLLIDER: &str = r#" (prepend apiSchemas = ["PhysicsCollisionAPI", "PhysicsMeshCollisionAPI"])"#;
const WITH_MATERIAL: &str = r#" (prepend apiSchemas = ["MaterialBindingAPI"])"#;

fn write(scene: &Scene, out: &mut dyn Write, sidecars: &mut Sidecars) -> io::Result<()> {
    let (model, mut colours) = (identifier(&scene.name), (0..).map(colour));
    writeln!(out, "#usda 1.0\n(\n    defaultPrim = \"{model}\"")?;
    writeln!(out, "    kilogramsPerUnit = 1\n    metersPerUnit = 1\n    upAxis = \"Z\"\n)\n")?;
    if let Some(layout) = &scene.layout {
        layout::write(out, scene, layout, &model, &mut colours, &mut sidecars.hull_names)?;
    } else if let [body] = &scene.bodies[..] {
        write_body(out, scene, &model, body, &mut colours, &mut sidecars.hull_names)?;
    } else {
        writeln!(out, "def Xform \"{model}\"\n{{")?;
        for body in &scene.bodies {
            write_body(out, scene, &identifier(&body.name), body, &mut colours, &mut sidecars.hull_names)?;
            writeln!(out, "}}")?;
        }
    }
    material::write_all(out, scene, sidecars)?;
    writeln!(out, "}}")
}

/// Leaves the body's definition open.
fn write_body(
    out: &mut dyn Write,
    scene: &Scene,
    name: &str,
    body: &Body,
    colours: &mut dyn Iterator<Item = [f32; 3]>,
    hull_names: &mut Vec<String>,
) -> io::Result<()> {
    // A collider with no rigid body above it is static.
    if scene.export.static_body {
        writeln!(out, "def Xform \"{name}\"\n{{")?;
    } else {
        open_rigid_body(out, name, &scene.inertial(body)?)?;
    }
    write_parts(out, scene, body, colours, hull_names)
}

fn open_rigid_body(out: &mut dyn Write, name: &str, inertial: &Inertial) -> io::Result<()> {
    let (moments, axes) = inertial.principal();
    writeln!(out, "def Xform \"{name}\"{RIGID_BODY}\n{{")?;
    writeln!(out, "    float physics:mass = {:?}", inertial.mass)?;
    writeln!(out, "    point3f physics:centerOfMass = {}", tuple(&inertial.center))?;
    writeln!(out, "    float3 physics:diagonalInertia = {}", tuple(&moments))?;
    writeln!(out, "    quatf physics:principalAxes = {:?}", (axes.w, axes.i, axes.j, axes.k))
}

fn write_parts(
    out: &mut dyn Write,
    scene: &Scene,
    body: &Body,
    colours: &mut dyn Iterator<Item = [f32; 3]>,
    hull_names: &mut Vec<String>,
) -> io::Result<()> {
    let (mut names, has_visuals) = (Names::default(), scene.meshes().next().is_some());
    for (Collider { name, hull, primitive }, [red, green, blue]) in body.colliders.iter().zip(colours) {
        let name = names.unique(&identifier(name));
        hull_names.push(name.clone());
        if let Some(shape) = primitive {
            writeln!(out, "\n    def {} \"{name}\"{PRIMITIVE_COLLIDER}\n    {{", schema(shape.kind))?;
        } else {
            writeln!(out, "\n    def Mesh \"{name}\"{MESH_COLLIDER}\n    {{")?;
            writeln!(out, "        uniform token physics:approximation = \"convexHull\"")?;
        }
        writeln!(out, "        color3f[] primvars:displayColor = [{:?}]", (red, green, blue))?;
        if has_visuals {
            writeln!(out, "        uniform token purpose = \"guide\"")?;
        }
        match primitive {
            Some(shape) => write_primitive(out, shape)?,
            None => write_geometry(out, hull.vertices(), hull.triangles())?,
        }
    }
    for part in body.meshes.iter().flat_map(|(name, mesh)| scene.looks.parts(name, mesh)) {
        let (name, binding) =
            (names.unique(&identifier(&part.name)), part.look.map_or("", |_| WITH_MATERIAL));
        writeln!(out, "\n    def Mesh \"{name}\"{binding}\n    {{")?;
        if let Some(look) = part.look {
            writeln!(out, "        rel material:binding = <{}>", material::path(scene, look))?;
        }
        write_attributes(out, &part.mesh)?;
        write_geometry(out, part.mesh.positions(), part.mesh.triangles())?;
    }
    Ok(())
}

fn write_attributes(out: &mut dyn Write, mesh: &Mesh) -> io::Result<()> {
    for channel in &mesh.channels {
        let mut write = |declaration: &str, value: fn(&[f32]) -> String| {
            let values = channel.values.chunks(channel.width).map(value).collect::<Vec<_>>().join(", ");
            writeln!(out, "        {declaration} = [{values}] (interpolation = \"vertex\")")
        };
        let three = |row: &[f32]| format!("{:?}", (row[0], row[1], row[2]));
        match channel.attribute {
            Attribute::Normal => write("normal3f[] normals", three)?,
            // USD counts v from the bottom of an image, and meshes count it from the top.
            Attribute::Uv(0) => {
                write("texCoord2f[] primvars:st", |uv| format!("{:?}", (uv[0], 1.0 - uv[1])))?
            }
            Attribute::Color => {
                write("color3f[] primvars:displayColor", three)?;
                if channel.width == 4 {
                    write("float[] primvars:displayOpacity", |row| format!("{:?}", row[3]))?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn schema(kind: ShapeKind) -> &'static str {
    match kind {
        ShapeKind::Box => "Cube",
        ShapeKind::Sphere => "Sphere",
        ShapeKind::Capsule => "Capsule",
        ShapeKind::Cylinder => "Cylinder",
        ShapeKind::Hull => "Mesh",
    }
}

/// Ends a primitive's definition. By default a cube reaches to one, and a round shape runs along z.
fn write_primitive(out: &mut dyn Write, shape: &Primitive) -> io::Result<()> {
    let (mut extent, mut steps) =
        (Vec3::from(shape.half_extents()), vec!["xformOp:translate", "xformOp:orient"]);
    if shape.kind == ShapeKind::Box {
        writeln!(out, "        double3 xformOp:scale = {:?}", (extent.x, extent.y, extent.z))?;
        steps.push("xformOp:scale");
        extent = Vec3::repeat(1.0);
    } else {
        writeln!(out, "        double radius = {:?}", shape.radius())?;
    }
    if matches!(shape.kind, ShapeKind::Capsule | ShapeKind::Cylinder) {
        writeln!(out, "        double height = {:?}", 2.0 * shape.half_length())?;
    }
    let ([x, y, z], [i, j, k, real]) = (shape.center(), shape.quaternion());
    writeln!(out, "        float3[] extent = [{}, {}]", tuple(&-extent), tuple(&extent))?;
    writeln!(out, "        double3 xformOp:translate = {:?}", (x, y, z))?;
    writeln!(out, "        quatd xformOp:orient = {:?}", (real, i, j, k))?;
    writeln!(out, "        uniform token[] xformOpOrder = {steps:?}\n    }}")
}

/// Ends a mesh's definition.
fn write_geometry(out: &mut dyn Write, positions: &[[f64; 3]], triangles: &[[u32; 3]]) -> io::Result<()> {
    let points: Vec<Vec3> = positions.iter().map(|&position| position.into()).collect();
    let bounds = Bounds::of(&points);
    let origin = bounds.origin_for_f32();
    let list =
        |points: &[Vec3]| points.iter().map(|point| tuple(&(point - origin))).collect::<Vec<_>>().join(", ");
    writeln!(out, "        float3[] extent = [{}]", list(&[bounds.min, bounds.max]))?;
    writeln!(out, "        point3f[] points = [{}]", list(&points))?;
    writeln!(out, "        int[] faceVertexCounts = {:?}", vec![3; triangles.len()])?;
    writeln!(out, "        int[] faceVertexIndices = {:?}", triangles.as_flattened())?;
    writeln!(out, "        uniform token subdivisionScheme = \"none\"")?;
    if origin != Vec3::zeros() {
        writeln!(out, "        double3 xformOp:translate = {:?}", (origin.x, origin.y, origin.z))?;
        writeln!(out, "        uniform token[] xformOpOrder = [\"xformOp:translate\"]")?;
    }
    writeln!(out, "    }}")
}

fn tuple(vector: &Vec3) -> String {
    format!("{:?}", (vector.x as f32, vector.y as f32, vector.z as f32))
}

/// `name` in the ASCII letters, digits and underscores that every version of USD takes.
fn identifier(name: &str) -> String {
    let safe = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    if safe.starts_with(|first: char| first.is_ascii_digit()) { format!("_{safe}") } else { safe }
}
