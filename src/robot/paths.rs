//! Finding the files that a robot names, and naming them again from another folder.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use crate::io::file::{folder_of, real, real_folder};
use crate::io::write::package::is_package;
use crate::io::xml::Element;

/// How far below a search path a package may lie: a workspace, `src`, a repository and a group.
const MOST_DEPTH: usize = 4;

pub(super) struct Finder {
    /// The folders that a relative name starts from. The first is the robot's own.
    starts: Vec<PathBuf>,
    search_paths: Vec<PathBuf>,
    /// Whether a name stands for just its last part.
    strips_paths: bool,
    /// The folders that may be each package, in order of trust.
    packages: RefCell<FxHashMap<String, Vec<PathBuf>>>,
}

impl Finder {
    /// `compiler` is what a URDF says for MuJoCo.
    pub fn new(robot: &Path, compiler: Option<&Element>, package_paths: &[PathBuf]) -> Self {
        let (folder, setting) = (real(folder_of(robot)), |name| compiler?.get(name));
        let meshes =
            setting("meshdir").or(setting("assetdir")).map(|way| folder.join(way.replace('\\', "/")));
        let (starts, strips_paths) = ([Some(folder), meshes], setting("strippath") == Some("true"));
        let search_paths = package_paths.iter().cloned().chain(variable("ROS_PACKAGE_PATH")).collect();
        Self {
            starts: starts.into_iter().flatten().collect(),
            search_paths,
            strips_paths,
            packages: RefCell::default(),
        }
    }

    /// The file that `name` stands for, or why there is none.
    pub fn find(&self, name: &str) -> Result<PathBuf, String> {
        let name = name.trim().replace('\\', "/");
        let decoded = percent_encoding::percent_decode_str(&name).decode_utf8_lossy();
        let found = [&*name, &*decoded]
            .into_iter()
            .chain(name.rsplit('/').next().filter(|_| self.strips_paths))
            .flat_map(|name| self.candidates(name))
            .find(|path| path.is_file());
        found.map(|path| real_folder(&path)).ok_or_else(|| match in_package(&name) {
            Some((package, _)) => format!(
                "cannot find {name}; give the folder of the package `{package}` with --package-path, or in ROS_PACKAGE_PATH"
            ),
            None => format!("cannot find {name}"),
        })
    }

    fn candidates(&self, name: &str) -> Vec<PathBuf> {
        let mut packages = self.packages.borrow_mut();
        let in_packages = in_package(name).map_or_else(Vec::new, |(package, rest)| {
            let folders = packages.entry(package.into()).or_insert_with(|| self.folders_of(package));
            folders.iter().map(|folder| folder.join(rest)).collect()
        });
        // Many robots give paths relative to their package, and not to their own folder. PyBullet takes any
        // `package://` as such a path.
        let starts = self.starts.iter().map(PathBuf::as_path).chain(self.starts[0].parent());
        let way = name.strip_prefix("package://").map(|way| way.trim_start_matches('/'));
        let way = way.or(name.strip_prefix("file://")).unwrap_or(name);
        in_packages.into_iter().chain(starts.map(|start| start.join(way))).collect()
    }

    fn folders_of(&self, package: &str) -> Vec<PathBuf> {
        let below =
            |top: &PathBuf| WalkDir::new(top).max_depth(MOST_DEPTH).follow_links(true).sort_by_file_name();
        let searched =
            self.search_paths.iter().flat_map(below).flatten().filter(|found| found.file_type().is_dir());
        let searched = searched.map(|found| found.into_path()).filter(|folder| is_package(folder, package));
        let prefixes = variable("AMENT_PREFIX_PATH").into_iter().chain(variable("CMAKE_PREFIX_PATH"));
        let installed = prefixes.map(|prefix| prefix.join("share").join(package));
        let above = self.starts[0].ancestors();
        let own = above.filter(|folder| is_package(folder, package)).map(PathBuf::from);
        let beside = above.map(|folder| folder.join(package));
        // A package that was unpacked under another name, without its manifest, is still right above the robot.
        let renamed = above.take(2).filter(|folder| !folder.join("package.xml").exists()).map(PathBuf::from);
        searched.chain(installed).chain(own).chain(beside).chain(renamed).collect()
    }
}

/// The package and the path within it, if `name` is in one.
pub(super) fn in_package(name: &str) -> Option<(&str, &str)> {
    let rest = name.strip_prefix("package://").or(name.strip_prefix("model://"))?;
    let (package, rest) = rest.trim_start_matches('/').split_once('/')?;
    Some((package, rest.trim_start_matches('/')))
}

fn variable(name: &str) -> Vec<PathBuf> {
    let list = std::env::var_os(name).unwrap_or_default();
    std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()).collect()
}
