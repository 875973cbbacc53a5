//! What a robot is to be written as.

use std::path::Path;

use super::description::{Description, Format};
use super::urdf::Urdf;
use crate::io::extension;
use crate::{Error, Result};

pub(super) enum Target<'a> {
    Urdf(&'a Urdf),
    /// MJCF, from this URDF.
    Converted(&'a Urdf),
    Mjcf,
    Curobo,
    Xrdf,
}

impl<'a> Target<'a> {
    pub fn of(description: &'a Description, output: &Path) -> Result<Self> {
        let refusal =
            |problem: &str| Err(Error::argument("output", format!("{} {problem}", output.display())));
        match (&description.format, &*extension(output)) {
            (Format::Urdf(urdf), "urdf") => Ok(Self::Urdf(urdf)),
            (Format::Urdf(urdf), "xml" | "mjcf") => Ok(Self::Converted(urdf)),
            (Format::Urdf(_), "yml" | "yaml") => Ok(Self::Curobo),
            (Format::Urdf(_), "xrdf") => Ok(Self::Xrdf),
            (Format::Urdf(_), _) => refusal("must end in one of: urdf, xml, mjcf, yml, yaml, xrdf"),
            (Format::Mjcf, "xml" | "mjcf") => Ok(Self::Mjcf),
            (Format::Mjcf, _) => refusal("must end in xml or mjcf, as MJCF is written only as MJCF"),
        }
    }
}
