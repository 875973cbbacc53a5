//! Feeds every reader the same bytes: `cargo +nightly fuzz run readers`, with mesh files such as those in
//! `tests/exported` as the corpus.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for name in ["a.obj", "a.off", "a.stl", "a.ply", "a.msh", "a.dae", "a.fbx", "a.gltf"] {
        let Ok(mesh) = hullsmith::Mesh::from_bytes(name, bytes) else { continue };
        assert!(mesh.info().diagonal > 0.0);

        // Materials and scenes are read only from files. An OBJ may name itself as its library.
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), bytes).unwrap();
        _ = hullsmith::Import::default().load_materials(folder.path().join(name));
        _ = hullsmith::scene::Scene::load(folder.path().join(name));
    }
});
