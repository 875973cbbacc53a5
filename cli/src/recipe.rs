//! From one input to its hulls' file: the steps that a single file and a folder share.

use std::path::Path;

use clap::Args;

use super::files::FileOptions;
use super::flags::FitOptions;
use hullsmith::{Content, Decomposition, Export, Mesh, Params, Result};

/// The flags that decide what is written for one input.
#[derive(Args)]
pub(super) struct Recipe {
    /// Decompose each named object or node alone
    #[arg(long)]
    pub per_object: bool,
    #[command(flatten)]
    fit: FitOptions,
    #[command(flatten)]
    pub files: FileOptions,
}

impl Recipe {
    pub fn params(&self, input: &Path) -> Result<Params> {
        self.files.settings(&self.fit, input)?.decompose()
    }

    pub fn load(&self, input: &Path) -> Result<Vec<(String, Mesh)>> {
        let units = &self.files.units;
        if self.per_object {
            units.load_objects(input)
        } else {
            Ok(vec![(String::new(), units.load(input)?)])
        }
    }

    /// The file `input` and the mates.
    pub fn inputs<'a>(&'a self, input: &'a Path) -> Vec<&'a Path> {
        FileOptions::inputs(input, &self.fit)
    }

    /// How the hulls of `input` are written to `output`.
    pub fn export(&self, input: &Path, output: &Path) -> Result<Export> {
        let mut export = self.files.export(input)?;
        if export.shows_mesh(output) {
            export.materials = self.files.units.import().load_materials(input)?;
        }
        Ok(export)
    }

    pub fn content<'a>(&self, objects: &'a [Object<'a>]) -> Content<'a> {
        match objects {
            [(_, mesh, parts)] if !self.per_object => Content::Hulls(Some(mesh), parts),
            _ => Content::Objects(objects),
        }
    }
}

type Object<'a> = (&'a str, &'a Mesh, &'a Decomposition);

/// Each of the `objects` with its hulls.
pub(super) fn with_hulls<'a>(objects: &'a [(String, Mesh)], all: &'a [Decomposition]) -> Vec<Object<'a>> {
    objects.iter().zip(all).map(|((name, mesh), parts)| (&**name, mesh, parts)).collect()
}
