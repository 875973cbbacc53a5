//! The HTML page: the viewer and a scene, in one file.

const TEMPLATE: &str = include_str!("viewer/page.html");
const STYLE: &str = include_str!("viewer/viewer.css");
/// Each comes after those that it imports, and no two declare one name.
const MODULES: [&str; 10] = [
    include_str!("viewer/vectors.js"),
    include_str!("viewer/scene.js"),
    include_str!("viewer/camera.js"),
    include_str!("viewer/gestures.js"),
    include_str!("viewer/rays.js"),
    include_str!("viewer/shaders.js"),
    include_str!("viewer/painter.js"),
    include_str!("viewer/sliders.js"),
    include_str!("viewer/panel.js"),
    include_str!("viewer/viewer.js"),
];

pub(super) fn html(scene: &str) -> String {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    // With no `<` in it, no text can end the script element that holds it.
    let scene = scene.replace('<', "\\u003c");
    TEMPLATE.replacen("{style}", STYLE, 1).replacen("{script}", &script, 1).replacen("{scene}", &scene, 1)
}
