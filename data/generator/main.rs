//! Writes the models in `data/`, and the scenes in `examples/scenes/`: `cargo run --example generate_data`.

mod figure;
mod glb;
mod level;
mod shapes;

use std::path::Path;

fn main() -> std::io::Result<()> {
    for (name, shape) in shapes::models() {
        let (vertices, triangles) = (shape.positions.len(), shape.triangles.len());
        let (header, vertex, face, first) = match name.ends_with(".off") {
            true => (format!("OFF\n{vertices} {triangles} 0\n"), "", "3", 0),
            false => (String::new(), "v ", "f", 1),
        };
        let points = shape.positions.iter().map(|[x, y, z]| format!("{vertex}{x:.6} {y:.6} {z:.6}\n"));
        let faces = shape
            .triangles
            .iter()
            .map(|[a, b, c]| format!("{face} {} {} {}\n", a + first, b + first, c + first));
        let text: String = [header].into_iter().chain(points).chain(faces).collect();
        std::fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join("data").join(name), text)?;
    }
    let scenes = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/scenes");
    std::fs::write(scenes.join("yard.glb"), level::level().into_bytes())?;
    std::fs::write(scenes.join("figure.glb"), figure::figure(0).into_bytes())
}
