//! What is written for engines, read back. `tests/engines` loads it in the engines themselves.

use std::fs;
use std::path::Path;

use hullsmith::{Attribute, Engine, Export, Hull, Mesh, Params, Plane, SliceParams, decompose, slice};

use crate::command::{json_rows, run};
use crate::oracle::{assert_close, checked, total_volume};
use crate::shapes::{cuboid, sphere};

/// Unit cubes in a row, a little apart, each after its line of `heads`.
fn row_of_cubes(heads: &[&str]) -> String {
    let mut text = String::new();
    for (index, head) in heads.iter().enumerate() {
        let cube = cuboid([0.0; 3], [1.0; 3]).moved([1.001 * index as f64, 0.0, 0.0]);
        text += &format!("{head}\n");
        text.extend(cube.positions.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n")));
        let back = cube.triangles.iter().map(|triangle| triangle.map(|corner| i64::from(corner) - 8));
        text.extend(back.map(|[a, b, c]| format!("f {a} {b} {c}\n")));
    }
    text
}

fn names(path: &Path) -> Vec<String> {
    Mesh::load_objects(path).unwrap().into_iter().map(|(name, _)| name).collect()
}

fn listing(folder: &Path) -> Vec<String> {
    let mut found: Vec<String> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    found.sort();
    found
}

#[test]
fn objects_stay_apart_under_plain_and_unique_names() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, heads) = (folder.path(), ["o a \"b\"", "o a <b>", "o A_\"B\"", "o café", "o ../up", "o"]);
    fs::write(folder.join("hand.obj"), row_of_cubes(&heads)).unwrap();
    assert_eq!(json_rows(folder, "decompose hand.obj --max-hulls 1")[0]["hulls"], 1);
    let expected =
        ["a__b_", "a__b__2", "A__B__3", "café", "_._up", "object"].map(|name| format!("{name}_hull_0"));
    for output in ["out.obj", "out.glb", "out.stl", "out.json"] {
        let row = &json_rows(folder, &format!("decompose hand.obj --per-object --scale 2 -o {output}"))[0];
        assert_close(row["volume"].as_f64().unwrap(), 48.0, 1e-9);
        assert_close(row["inertia"][0][0].as_f64().unwrap(), 32.0, 1e-9);
        assert_close(row["inertia"][1][1].as_f64().unwrap(), 32.0 + 8.0 * 17.5 * 2.002 * 2.002, 1e-9);
        assert_close(total_volume(&Hull::load_all(folder.join(output)).unwrap()), 48.0, 1e-5);
        assert!(output == "out.json" || names(&folder.join(output)) == expected);
    }
}

#[test]
fn groups_are_objects_where_there_is_only_one_object() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hand.obj");
    fs::write(&path, row_of_cubes(&["o hand\ng thumb", "g finger", "g thumb"])).unwrap();
    let objects = Mesh::load_objects(&path).unwrap();
    let sizes: Vec<_> = objects.iter().map(|(name, mesh)| (&**name, mesh.triangles().len())).collect();
    assert_eq!(sizes, [("thumb", 24), ("finger", 12)]);
}

#[test]
fn engines_get_their_caps_and_names() {
    let capped = |engine| Params::default().max_vertices(1000).for_engine(engine);
    let fine = |params: Params| checked(&sphere(24), &params.tolerance(hullsmith::Length::Relative(0.015)));
    assert!(fine(capped(Engine::Unity)).hulls().iter().all(|hull| hull.triangles().len() <= 255));
    assert!(fine(capped(Engine::PhysX)).hulls().iter().all(|hull| hull.polygons().len() <= 64));
    let edges = |hull: &hullsmith::Hull| 3 * hull.triangles().len() / 2;
    assert!(fine(Params::default()).hulls().iter().any(|hull| edges(hull) > 128));
    assert!(fine(capped("box3d".parse().unwrap())).hulls().iter().all(|hull| edges(hull) <= 128));
    assert_eq!(Params::default().max_vertices(8).for_engine(Engine::Jolt).max_vertices, 8);

    let folder = tempfile::tempdir().unwrap();
    let written = |line: &str| {
        json_rows(folder.path(), &format!("{line} -o out.glb"));
        names(&folder.path().join("out.glb"))
    };
    assert_eq!(written("decompose DATA/table.off --engine unreal")[..2], ["table", "UCX_table_00"]);
    assert_eq!(written("decompose DATA/table.off --engine godot")[0], "hull_0-convcolonly");
    assert!(written("fracture DATA/table.off --engine unreal").contains(&"UCX_piece_1_00".into()));
}

#[test]
fn pieces_keep_their_looks_in_a_glb() {
    let cube = cuboid([1e6; 3], [1e6 + 0.01; 3]);
    let uvs: Vec<[f32; 2]> = (0..8).map(|vertex| [vertex as f32, 0.5]).collect();
    let mesh = cube.mesh().with_attribute(Attribute::Uv(0), &uvs).unwrap();
    let mesh = mesh.with_materials(vec!["oak \"<é>\"".into()], vec![0; 12]).unwrap();
    let plane = Plane::new([1.0, 0.0, 0.0], 1e6 + 0.004).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pieces.glb");
    Export::default().save_pieces(&path, &slice(&mesh, &[plane], &SliceParams::default()).unwrap()).unwrap();

    let (name, piece) = Mesh::load_objects(&path).unwrap().remove(0);
    assert_eq!(
        (&*name, piece.material_names()),
        ("piece_0", &["oak \"<é>\"".to_owned(), "inside".into()][..])
    );
    assert_close(piece.mass_properties().volume, 6e-7, 1e-4);
    assert!(piece.attribute::<2>(&Attribute::Uv(0)).unwrap().iter().any(|uv| uvs.contains(uv)));
}

#[test]
fn a_second_export_leaves_no_stale_hull_and_takes_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, hulls) = (folder.path(), folder.path().join("table_hulls"));
    json_rows(folder, "decompose DATA/table.off -o table.urdf --file-per-hull");
    assert_eq!((listing(&hulls).len(), listing(&folder.join("table_meshes")).len()), (5, 5));
    fs::write(hulls.join("hull_9.obj"), "the user's own").unwrap();

    let refused = run(folder, "decompose table_hulls/hull_0.obj -o table.xml --file-per-hull");
    assert!(refused.status.code() == Some(2) && listing(&hulls).len() == 6);
    json_rows(folder, "decompose table_hulls/hull_1.obj -o table.urdf --file-per-hull");
    assert_eq!(listing(&hulls), ["hull_0.obj", "hull_1.obj", "hull_9.obj"]);
    json_rows(folder, "decompose DATA/table.off -o table.urdf --file-per-hull --max-hulls 1");
    assert_eq!(listing(&hulls), ["hull_0.obj", "hull_9.obj"]);
    assert_eq!(listing(folder), ["table.urdf", "table_hulls", "table_meshes"]);
}

#[test]
fn hull_files_have_normals_and_are_named_by_their_package() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::create_dir_all(folder.join("checkout/a&b")).unwrap();
    fs::write(folder.join("checkout/package.xml"), "<package><name>props</name></package>").unwrap();
    json_rows(folder, "decompose DATA/table.off -o checkout/a&b/t.urdf --package props --visual");
    let urdf = fs::read_to_string(folder.join("checkout/a&b/t.urdf")).unwrap();
    for name in ["hull_4.obj", "table_visual.obj"] {
        assert!(urdf.contains(&format!("\"package://props/a&amp;b/t_meshes/{name}\"")), "{urdf}");
        let mesh = Mesh::load(folder.join("checkout/a&b/t_meshes").join(name)).unwrap();
        let normals = mesh.attribute::<3>(&Attribute::Normal).unwrap();
        assert!(normals.iter().all(|[x, y, z]| (x.hypot(*y).hypot(*z) - 1.0).abs() < 1e-5));
    }
    json_rows(folder, "decompose DATA/table.off -o t.stl --file-per-hull");
    let volume = |path: &str| Hull::load_all(folder.join(path)).unwrap()[0].volume();
    assert_close(volume("t_hulls/hull_0.stl"), volume("t.stl"), 1e-5);
}

#[test]
fn a_failed_export_keeps_the_older_file() {
    let (folder, mesh) = (tempfile::tempdir().unwrap(), cuboid([0.0; 3], [1e45; 3]).mesh());
    let (path, parts) = (folder.path().join("huge.glb"), decompose(&mesh, &Params::default()).unwrap());
    fs::write(&path, "older").unwrap();
    assert!(parts.save(&path).unwrap_err().to_string().contains("too large"));
    assert!(
        Export::default()
            .density(-1.0)
            .save(&path, &mesh, &parts)
            .unwrap_err()
            .to_string()
            .contains("density")
    );
    assert_eq!((fs::read_to_string(path).unwrap(), listing(folder.path()).len()), ("older".into(), 1));
}

#[test]
fn the_picture_has_a_grey_mesh_beside_coloured_hulls() {
    let folder = tempfile::tempdir().unwrap();
    json_rows(folder.path(), "decompose DATA/table.off --preview table.png");
    let file = std::io::Cursor::new(fs::read(folder.path().join("table.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    let (mut drawn, mut coloured) = ([0; 2], [0; 2]);
    for (at, pixel) in bytes.chunks(3).enumerate() {
        let (panel, low, high) =
            (2 * (at % width) / width, pixel.iter().min().unwrap(), pixel.iter().max().unwrap());
        drawn[panel] += usize::from(*low < 240);
        coloured[panel] += usize::from(high - low > 30);
    }
    // The table's hulls are exact, so the two have one outline.
    assert_close(drawn[0] as f64, drawn[1] as f64, 0.01);
    assert!(drawn[0] > 50_000 && coloured[0] == 0 && coloured[1] > drawn[1] * 9 / 10);
}

#[test]
fn version_1_objects_open() {
    let hulls =
        Hull::load_all(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/objects-v1.json")).unwrap();
    assert_eq!(hulls.len(), 2);
    assert_close(total_volume(&hulls), 1.0 / 3.0, 1e-9);
}
