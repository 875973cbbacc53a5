//! What users stored keeps opening.

use hullsmith::{Decomposition, Effort, Length, Params, Region, decompose};
use serde_json::Value;

use crate::oracle::{assert_close, total_volume};
use crate::shapes::mug;

const DECOMPOSITION: &str = include_str!("../fixtures/decomposition-v1.json");

#[test]
fn version_1_opens() {
    let parts: Decomposition = serde_json::from_str(DECOMPOSITION).unwrap();
    assert_eq!((parts.hulls().len(), parts.within_tolerance()), (2, true));
    assert_close(total_volume(parts.hulls()), 3.0, 1e-9);
    assert_close(parts.mass_properties().center[0], 5.0 / 6.0, 1e-9);

    let params: Params = serde_json::from_str(include_str!("../fixtures/params-v1.json")).unwrap();
    let expected = Params::default().tolerance(Length::Absolute(0.005)).max_hulls(12).effort(Effort::Best);
    assert_eq!(
        params,
        expected.region(Region::Sphere { center: [0.0, 1.0, 0.0], radius: 0.5 }, Length::Relative(0.001))
    );
}

#[test]
fn version_2_opens() {
    let parts: Decomposition =
        serde_json::from_str(include_str!("../fixtures/decomposition-v2.json")).unwrap();
    assert_eq!((parts.hulls().len(), parts.reach(), parts.warnings().len()), (2, Some(0.25), 1));

    let params: Params = serde_json::from_str(include_str!("../fixtures/params-v2.json")).unwrap();
    let mate = hullsmith::Mesh::new(&[[0, 0, 0], [1, 0, 0], [0, 1, 0]], &[[0, 1, 2]]).unwrap();
    let expected =
        Params::default().tolerance(Length::Meters(0.0001)).units(hullsmith::Unit::Millimeter).loose(true);
    assert_eq!(
        params,
        expected.reach(Length::Relative(0.05)).clear(mate).fewest_vertices(true).max_aspect(50.0)
    );
}

#[test]
fn version_3_opens() {
    let parts: Decomposition =
        serde_json::from_str(include_str!("../fixtures/decomposition-v3.json")).unwrap();
    assert_eq!((parts.hulls().len(), parts.warnings()), (1, vec![hullsmith::Warning::ContactLost]));

    let params: Params = serde_json::from_str(include_str!("../fixtures/params-v3.json")).unwrap();
    let [tolerance, margin] = ["2%,5mm", "0.1%,0.5"].map(|text| text.parse().unwrap());
    assert_eq!(params, Params::default().tolerance(tolerance).margin(margin));
}

#[test]
fn primitives_open_unless_they_are_damaged() {
    use hullsmith::ShapeKind::{Box, Capsule, Cylinder, Hull, Sphere};
    let text = include_str!("../fixtures/primitives-v2.json");
    let (params, parts): (Params, Decomposition) = serde_json::from_str(text).unwrap();
    assert_eq!(params, Params::default().shapes(&[Hull, Box, Sphere, Capsule, Cylinder]).max_vertices(8));
    assert_eq!(crate::primitives::kinds(&parts), [Sphere, Capsule, Box, Cylinder, Hull]);
    let wheel = parts.primitives().iter().flatten().find(|shape| shape.kind() == Cylinder).unwrap();
    assert_close(wheel.volume(), std::f64::consts::PI * 0.5, 1e-6);
    assert_eq!(
        serde_json::from_str::<Decomposition>(&serde_json::to_string(&parts).unwrap()).unwrap(),
        parts
    );

    for (from, to, cause) in [
        ("\"kind\":\"box\"", "\"kind\":\"hull\"", "no primitive is a hull"),
        ("\"size\":[", "\"size\":[-", "of size"),
        ("\"axes\":[[1.0,", "\"axes\":[[-1.0,", "not a rotation"),
        ("\"primitives\":[", "\"primitives\":[null,", "one entry for each hull"),
    ] {
        let refusal =
            serde_json::from_str::<(Params, Decomposition)>(&text.replacen(from, to, 1)).unwrap_err();
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
}

#[test]
fn a_format_that_names_no_fields_gives_just_those_of_its_version() {
    let of_version_1 = r#"{"absolute":0.5},"solid",null,3,64,null,null,false,"default",false,null,[],0.05,0.05,null,2147483648"#;
    let read = |text: String| serde_json::from_str::<Params>(&text);
    let expected = Params::default().tolerance(Length::Absolute(0.5)).max_hulls(3);
    assert_eq!(read(format!("[1,{of_version_1}]")).unwrap(), expected);
    assert_eq!(
        read(format!("[2,{of_version_1},null,true,null,[],false,null,[\"hull\"]]")).unwrap(),
        expected.loose(true)
    );
    // What follows version 1 belongs to something else.
    assert!(
        read(format!("[1,{of_version_1},null]")).is_err() && read(format!("[2,{of_version_1}]")).is_err()
    );
    assert!(read(r#"{"tolerence":1}"#.into()).unwrap_err().to_string().contains("tolerence"));
}

#[test]
fn a_round_trip_keeps_every_bit() {
    let parts = decompose(&mug().mesh(), &Params::default()).unwrap();
    assert_eq!(
        serde_json::from_str::<Decomposition>(&serde_json::to_string(&parts).unwrap()).unwrap(),
        parts
    );
}

#[test]
fn later_versions_and_damaged_hulls_are_refused() {
    let refusal = |from: &str, to: &str| {
        serde_json::from_str::<Decomposition>(&DECOMPOSITION.replacen(from, to, 1)).unwrap_err().to_string()
    };
    assert!(refusal("\"version\":1", "\"version\":99").contains("version 99"));
    assert!(refusal("\"triangles\":[[", "\"triangles\":[[0,1,77],[").contains("do not close"));
}

#[test]
fn version_1_settings_break_version_2_pieces() {
    use hullsmith::{FractureParams, Pattern, Piece, Roughness, SliceParams};
    let params: FractureParams =
        serde_json::from_str(include_str!("../fixtures/fracture-params-v1.json")).unwrap();
    let slice = SliceParams::default().roughness(Roughness::default()).min_size(Length::Relative(0.01));
    let expected =
        FractureParams::default().pieces(3).seed(7).pattern(Pattern::Wood { grain: [0.0, 1.0, 0.0] });
    assert_eq!(params, expected.region(Region::Sphere { center: [0.0; 3], radius: 1.0 }).slice(slice));
    assert_eq!(
        serde_json::from_str::<FractureParams>(&serde_json::to_string(&params).unwrap()).unwrap(),
        params
    );

    // The halves of an open tetrahedron.
    let pieces: Vec<Piece> = serde_json::from_str(include_str!("../fixtures/pieces-v2.json")).unwrap();
    let smaller = pieces[0].fracture(&params).unwrap();
    assert!(smaller.len() >= 4 && !pieces[0].overlaps());
    assert_close(smaller.iter().map(|piece| piece.mass_properties().volume).sum(), 7.0 / 6.0, 1e-6);
}

#[test]
fn pieces_open_from_formats_that_name_no_fields() {
    let in_order = |named: &Value, keys: &[&str]| -> Value {
        keys.iter().filter_map(|key| named.get(key)).cloned().collect()
    };
    for text in [
        include_str!("../fixtures/pieces-v1.json"),
        include_str!("../fixtures/pieces-v2.json"),
        include_str!("../fixtures/pieces-v3.json"),
        include_str!("../fixtures/pieces-v4.json"),
    ] {
        let named = serde_json::from_str::<Value>(text).unwrap()[0].take();
        let mut unnamed =
            in_order(&named, &["version", "origin", "mass", "mesh", "hulls", "body", "tolerance"]);
        unnamed[1] = in_order(&named["origin"], &["diagonal", "depth", "uncapped", "walls"]);
        let piece: hullsmith::Piece = serde_json::from_value(unnamed).unwrap();
        assert_eq!(piece, serde_json::from_value(named).unwrap());
        assert_eq!(piece, serde_json::from_str(&serde_json::to_string(&piece).unwrap()).unwrap());
    }
}

#[test]
fn version_1_pieces_open_and_break_further() {
    let pieces: Vec<hullsmith::Piece> =
        serde_json::from_str(include_str!("../fixtures/pieces-v1.json")).unwrap();
    assert_close(total_volume(pieces[1].hulls()), 1.0 / 6.0, 1e-9);
    assert_eq!(pieces[0].mesh().material_names(), ["oak", "inside"]);
    assert!(pieces[0].mesh().attribute::<2>(&hullsmith::Attribute::Uv(0)).unwrap().contains(&[0.5, 0.75]));
    assert_eq!(pieces[0].fracture(&hullsmith::FractureParams::default().pieces(3)).unwrap().len(), 3);
}
