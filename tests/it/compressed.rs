//! glTF that the formats' own encoders compressed.
//!
//! Each file holds a box from the origin to (1, 2, 3), with flat normals. Its texture coordinates and its
//! colours, which are bytes, follow its positions. `gltfpack` 1.3 and glTF Transform 4 made them.

use hullsmith::{Attribute, Mesh};

pub const PACKED: [(&str, &[u8]); 4] = [
    ("draco-edgebreaker.glb", include_bytes!("../exported/draco-edgebreaker.glb")),
    ("draco-sequential.glb", include_bytes!("../exported/draco-sequential.glb")),
    ("meshopt-ext.glb", include_bytes!("../exported/meshopt-ext.glb")),
    ("meshopt-khr.glb", include_bytes!("../exported/meshopt-khr.glb")),
];

#[test]
fn a_compressed_box_is_read_whole_or_the_feature_is_named() {
    for (name, bytes) in PACKED {
        let (feature, _) = name.split_once('-').unwrap();
        let read = Mesh::from_bytes(name, bytes);
        if [("draco", cfg!(feature = "draco")), ("meshopt", cfg!(feature = "meshopt"))]
            .contains(&(feature, false))
        {
            assert!(read.unwrap_err().to_string().contains(&format!("`{feature}` feature")));
            continue;
        }
        let mesh = read.unwrap();
        crate::oracle::assert_close(mesh.info().area, 22.0, 1e-3);
        assert_eq!((mesh.triangles().len(), mesh.info().open_edges), (12, 0), "{name}");
        let normals = mesh.attribute::<3>(&Attribute::Normal).unwrap();
        let (uvs, colors) = (mesh.attribute::<2>(&Attribute::Uv(0)), mesh.attribute::<4>(&Attribute::Color));
        for (vertex, [x, y, z]) in
            mesh.positions().iter().map(|place| place.map(|own| own as f32)).enumerate()
        {
            let ([u, v], [red, green, blue, alpha]) = (uvs.unwrap()[vertex], colors.unwrap()[vertex]);
            let [a, b, c] = normals[vertex];
            let outward = a * (2.0 * x - 1.0) + b * (y - 1.0) + c * (z / 1.5 - 1.0);
            let errors =
                [u - x, v - y / 2.0, red - x, green - y / 2.0, blue - z / 3.0, alpha - 1.0, outward - 1.0];
            assert!(errors.iter().all(|error| error.abs() < 0.02), "{name}: {errors:?}");
        }
    }
}

#[cfg(all(feature = "draco", feature = "meshopt"))]
#[test]
fn compressed_data_may_not_outgrow_its_limits() {
    let refusal = |(name, bytes): (&str, &[u8]), count: &str, forged: &str| {
        let mut glb = gltf::Glb::from_slice(bytes).unwrap();
        glb.json = String::from_utf8_lossy(&glb.json).replace(count, forged).into_bytes().into();
        Mesh::from_bytes(name, &glb.to_vec().unwrap()).unwrap_err().to_string()
    };
    assert!(refusal(PACKED[0], r#""count":"#, r#""count":3,"was":"#).contains("bad Draco data"));
    let mode = r#""mode":"TRIANGLES","count":"#;
    assert!(refusal(PACKED[2], mode, &format!("{mode}3000000000")).contains("over 2 GiB"));
}
