//! Writes OBJ. Coordinates keep every bit.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::names::Names;
use crate::{Attribute, Hull, Mesh};

/// OBJ numbers each kind of vertex through the whole file.
pub(super) struct ObjWriter<'a> {
    out: &'a mut dyn Write,
    /// The positions, texture coordinates and normals so far.
    counts: [usize; 3],
    /// Each material so far, with its name in the file.
    materials: (FxHashMap<String, String>, Names),
}

impl<'a> ObjWriter<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, counts: [0; 3], materials: Default::default() }
    }

    fn material(&mut self, name: &str) -> String {
        let (known, names) = &mut self.materials;
        let safe = || name.trim().replace(|letter: char| letter.is_control() || "#\\".contains(letter), "_");
        let unique =
            || names.unique(&Some(safe()).filter(|safe| !safe.is_empty()).unwrap_or("default".into()));
        known.entry(name.into()).or_insert_with(unique).clone()
    }

    pub fn hull(&mut self, name: &str, hull: &Hull) -> io::Result<()> {
        writeln!(self.out, "o {name}")?;
        hull.vertices().iter().try_for_each(|[x, y, z]| writeln!(self.out, "v {x:?} {y:?} {z:?}"))?;
        for triangle in hull.triangles() {
            let [a, b, c] = triangle.map(|corner| self.counts[0] + corner as usize + 1);
            writeln!(self.out, "f {a} {b} {c}")?;
        }
        self.counts[0] += hull.vertices().len();
        Ok(())
    }

    pub fn mesh(&mut self, name: &str, mesh: &Mesh) -> io::Result<()> {
        let uvs = mesh.attribute::<2>(&Attribute::Uv(0)).unwrap_or_default();
        let normals = mesh.attribute::<3>(&Attribute::Normal).unwrap_or_default();
        writeln!(self.out, "o {name}")?;
        mesh.positions().iter().try_for_each(|[x, y, z]| writeln!(self.out, "v {x:?} {y:?} {z:?}"))?;
        // OBJ counts v from the bottom of an image, and meshes count it from the top.
        uvs.iter().try_for_each(|[u, v]| writeln!(self.out, "vt {u} {}", 1.0 - v))?;
        normals.iter().try_for_each(|[x, y, z]| writeln!(self.out, "vn {x} {y} {z}"))?;
        let mut material = None;
        for (index, triangle) in mesh.triangles().iter().enumerate() {
            if let Some(&slot) = mesh.materials().get(index)
                && material.replace(slot) != Some(slot)
            {
                let name = self.material(&mesh.material_names()[slot as usize]);
                writeln!(self.out, "usemtl {name}")?;
            }
            write!(self.out, "f")?;
            for [position, uv, normal] in
                triangle.map(|corner| self.counts.map(|count| count + corner as usize + 1))
            {
                match (uvs.is_empty(), normals.is_empty()) {
                    (true, true) => write!(self.out, " {position}"),
                    (false, true) => write!(self.out, " {position}/{uv}"),
                    (true, false) => write!(self.out, " {position}//{normal}"),
                    (false, false) => write!(self.out, " {position}/{uv}/{normal}"),
                }?;
            }
            writeln!(self.out)?;
        }
        self.counts
            .iter_mut()
            .zip([mesh.positions().len(), uvs.len(), normals.len()])
            .for_each(|(count, added)| *count += added);
        Ok(())
    }
}
