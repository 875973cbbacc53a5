//! COLLADA files.

use hullsmith::{Attribute, Mesh};

use crate::oracle::assert_close;

const INPUTS: &str = r##"<input semantic="VERTEX" source="#corners" offset="1"/><input semantic="NORMAL" source="#up" offset="0"/>"##;

/// A file in centimetres, with the corners of a unit square, these `polygons` on them, and these `nodes`.
fn file(polygons: &str, nodes: &str) -> String {
    let source = |id: &str, numbers: &str| {
        format!(
            r#"<source id="{id}"><float_array>{numbers}</float_array><technique_common><accessor stride="3"/></technique_common></source>"#
        )
    };
    format!(
        r##"<COLLADA><asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
        <library_nodes><node id="square"><translate>0 0 1</translate><instance_geometry url="#square"/></node></library_nodes>
        <library_geometries><geometry id="square"><mesh>{}{}
        <vertices id="corners"><input semantic="POSITION" source="#places"/></vertices>
        {}</mesh></geometry></library_geometries>
        <library_controllers><controller id="rig"><skin source="#square">
        <bind_shape_matrix>1 0 0 5 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix></skin></controller></library_controllers>
        <library_visual_scenes><visual_scene id="all"><node>{nodes}</node></visual_scene></library_visual_scenes></COLLADA>"##,
        source("places", "0 0 0 1 0 0 1 1 0 0 1 0"),
        source("up", "0 0 1"),
        polygons.replacen('>', &format!(">{INPUTS}"), 1),
    )
}

const QUAD: &str = "<polygons><p>0 0 0 1 0 2 0 3</p></polygons>";
const ONCE: &str = r##"<instance_geometry url="#square"/>"##;

fn read(text: &str) -> hullsmith::Result<Mesh> {
    Mesh::from_bytes("a.DAE", text.as_bytes())
}

#[test]
fn every_kind_of_polygon_gives_the_same_square_in_metres() {
    let kinds = [
        QUAD,
        "<triangles><p>0 0 0 1 0 2 0 0 0 2 0 3</p></triangles><lines><p>0 1</p></lines>",
        "<polylist><vcount>4</vcount><p>0 0 0 1 0 2 0 3</p></polylist>",
        "<trifans><p>0 0 0 1 0 2 0 3</p></trifans>",
        "<tristrips><p>0 0 0 1 0 3 0 2</p></tristrips>",
    ];
    for polygons in kinds {
        let mesh = read(&file(polygons, ONCE)).unwrap();
        assert_close(mesh.info().area, 1e-4, 1e-12);
        assert_eq!((mesh.info().bounds[1], mesh.info().open_edges), ([0.01, 0.01, 0.0], 4));
        assert_eq!(mesh.attribute(&Attribute::Normal).unwrap(), [[0.0, 0.0, 1.0]; 4]);
    }
}

#[test]
fn transforms_apply_from_the_last_to_the_first() {
    let cases = [
        (
            r##"<translate>10 0 0</translate><rotate>0 0 1 90</rotate><scale>2 3 1</scale><instance_node url="#square"/>"##,
            [7.0, 0.0, 1.0],
        ),
        (
            r##"<matrix>1 0 0 0 0 1 0 4 0 0 1 0 0 0 0 1</matrix><instance_controller url="#rig"/>"##,
            [5.0, 4.0, 0.0],
        ),
    ];
    for (nodes, lowest) in cases {
        let found = read(&file(QUAD, nodes)).unwrap().info().bounds[0];
        assert!(found.iter().zip(lowest).all(|(meters, cm)| (100.0 * meters - cm).abs() < 1e-9), "{found:?}");
    }
}

#[test]
fn decimal_commas_skipped_params_and_dangling_instances_change_nothing() {
    let nodes = format!("<scale>0.5 1 1.5</scale>{ONCE}");
    let (plain, corners) = (file(QUAD, &nodes), "0 0 0 1 0 0 1 1 0 0 1 0");
    let laid_out = |numbers: &str, accessor: &str| {
        plain.replace(corners, numbers).replacen(
            r#"<accessor stride="3"/>"#,
            &format!("<accessor {accessor}</accessor>"),
            1,
        )
    };
    let (named, unnamed) = (r#"<param name="A"/>"#, r#"<param type="float"/>"#);
    let gone =
        r##"<instance_node url="#gone"/><instance_geometry url="#gone"/><instance_controller url="#gone"/>"##;
    let variants = [
        plain.replace(corners, "0,0 0 0 1,0 0 0 0.1e1 1 0 0 0,1e1 0").replace('.', ","),
        laid_out("0 9 0 0 1 9 0 0 1 9 1 0 0 9 1 0", &format!(r#"stride="4">{named}{unnamed}{named}{named}"#)),
        laid_out("9 9 0 0 0 9 9 1 0 0 9 9 1 1 0 9 9 0 1 0", r#"stride="5" offset="2">"#),
        laid_out(
            "9 9 0 0 0 9 9 1 0 0 9 9 1 1 0 9 9 0 1 0",
            r#"stride="5"><param type="float2"/><param name="P" type="float3"/>"#,
        ),
        laid_out(corners, &format!(r#"stride="3">{}"#, unnamed.repeat(3))),
        file(QUAD, &(nodes.clone() + gone)),
        file(QUAD, &(nodes.clone() + r##"<instance_controller url="#rig"/>"##))
            .replace(r##"source="#square"##, r##"source="#gone"##),
        plain.replace("</COLLADA>", r##"<scene><instance_visual_scene url="#gone"/></scene></COLLADA>"##),
    ];
    for text in variants {
        assert_eq!(read(&text).unwrap().positions(), read(&plain).unwrap().positions(), "{text}");
    }
}

#[test]
fn a_polygon_keeps_its_holes_and_gets_no_cracks() {
    let mut rng = fastrand::Rng::with_seed(0);
    for _ in 0..20 {
        // Squares as their lowest corner and their side. The holes line up, and run either way.
        let holes = (0..16).map(|cell| [1 + cell % 4 * 2, 1 + cell / 4 * 2, 1]).filter(|_| rng.bool());
        let squares: Vec<[usize; 3]> = [[0, 0, 9]].into_iter().chain(holes).collect();
        let (mut places, mut rings) = (String::new(), String::new());
        for (index, &[x, y, side]) in squares.iter().enumerate() {
            places += &format!("{x} {y} 0 {0} {y} 0 {0} {1} 0 {x} {1} 0 ", x + side, y + side);
            let order = if index == 0 || rng.bool() { [0, 1, 2, 3] } else { [3, 2, 1, 0] };
            let (tag, ring) =
                (if index == 0 { "p" } else { "h" }, order.map(|at| format!("0 {} ", 4 * index + at)));
            rings += &format!("<{tag}>{}</{tag}>", ring.concat());
        }
        let text = file(&format!("<polygons><ph>{rings}</ph></polygons>"), ONCE);
        let info = read(&text.replace("0 0 0 1 0 0 1 1 0 0 1 0", &places)).unwrap().info();
        assert_close(info.area, (82 - squares.len()) as f64 * 1e-4, 1e-12);
        assert_eq!(info.open_edges, 4 * squares.len());
    }
}

#[cfg(feature = "cli")]
#[test]
fn a_material_keeps_its_image() {
    use crate::looks::{PICTURE, as_gltf, folder_of};

    let libraries = r##"<library_images><image id="bark"><init_from>file:///art/old%20bark.png</init_from></image></library_images>
        <library_effects><effect id="fx"><profile_COMMON><newparam sid="a"><surface><init_from>bark</init_from></surface></newparam>
        <newparam sid="b"><sampler2D><source>a</source></sampler2D></newparam>
        <technique><phong><diffuse><texture texture="b"/></diffuse></phong></technique></profile_COMMON></effect></library_effects>
        <library_materials><material id="oak"><instance_effect url="#fx"/></material></library_materials></COLLADA>"##;
    let polygons = r##"<polygons material="oak"><input semantic="TEXCOORD" source="#up"/><p>0 0 0 1 0 2 0 3</p></polygons>"##;
    let text = file(polygons, ONCE).replace("</COLLADA>", libraries);
    let folder = folder_of(&[("a.dae", text.as_bytes()), ("old bark.png", PICTURE)]);
    let (root, oak) = as_gltf(folder.path(), "a.dae");
    assert_eq!(oak["pbrMetallicRoughness"]["baseColorTexture"]["index"], 0);
    assert_eq!(root["images"][0]["mimeType"], "image/png");
}

#[test]
fn a_bad_file_names_its_cause() {
    let doubling = |level| {
        format!(
            r##"<node id="n{level}"><instance_node url="#n{0}"/><instance_node url="#n{0}"/></node>"##,
            level + 1
        )
    };
    let cases = [
        (file("<polygons><p>0 0 0 1 0 9</p></polygons>", ONCE), "a.DAE:5: `<p>` uses vertex 9"),
        (file("<polylist><vcount>3</vcount><p>0 0 0 1 0 2 0 3</p></polylist>", ONCE), "number of corners"),
        (
            file(QUAD, &format!(r##"{ONCE}<instance_geometry url="other.dae#square"/>"##)),
            "no geometry in this file",
        ),
        (file(QUAD, r##"<instance_node url="#gone"/>"##), "`#gone`, which is no node"),
        (file(QUAD, r##"<node id="a"><instance_node url="#a"/></node>"##), "holds itself"),
        (
            file(QUAD, &((0..60).map(doubling).collect::<String>() + r#"<node id="n60"/>"#)),
            "with its instances",
        ),
    ];
    for (text, cause) in cases {
        let said = read(&text).unwrap_err().to_string();
        assert!(said.contains(cause), "{said}");
    }
}
