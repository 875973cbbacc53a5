//! Reads OBJ's material libraries.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::looks::{Look, Looks, Texture};
use super::obj::name;
use crate::io::fault::Fault;
use crate::io::materials::Material;
use crate::io::text;

/// Statements besides `map_*` that end in the name of an image.
const MAPS: [&str; 5] = ["bump", "disp", "decal", "refl", "norm"];

/// The keyword of each line that has one, and the rest.
pub(super) fn statements(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text::lines(text).filter_map(|(_, line)| line.trim().split_once(char::is_whitespace))
}

pub(super) fn is_map(keyword: &str) -> bool {
    let keyword = keyword.to_lowercase();
    keyword.starts_with("map_") || MAPS.contains(&&*keyword)
}

/// Adds the materials in the libraries that an OBJ names. A library that cannot be read gets only a
/// warning, as models often travel without theirs.
pub(super) fn read(obj: &[u8], looks: &mut Looks) -> Result<(), Fault> {
    let mut seen = FxHashSet::default();
    for (_, rest) in statements(&text::decode(obj)).filter(|(keyword, _)| *keyword == "mtllib") {
        // The line holds one name with spaces, or several without.
        let whole = name(rest).replace('\\', "/");
        let exists = |name: &str| looks.companions.has(&looks.path(name.as_ref()));
        let is_several = !exists(&whole) && whole.split_whitespace().any(exists);
        for written in if is_several { whole.split_whitespace().collect() } else { vec![&*whole] } {
            let library = looks.locate(Path::new(""), written);
            if seen.insert(looks.real_path(&library)) {
                add_library(&library, looks);
            }
        }
    }
    Ok(())
}

fn add_library(library: &Path, looks: &mut Looks) {
    let bytes = match looks.companions.read(&library.to_string_lossy()) {
        Ok(bytes) => bytes,
        Err(error) => return looks.warn(library, error),
    };
    let mut found: Vec<Definition> = Vec::new();
    for (keyword, rest) in statements(&text::decode(&bytes)).filter(|(keyword, _)| !keyword.starts_with('#'))
    {
        match (keyword, found.last_mut()) {
            ("newmtl", _) => found.push(Definition { name: name(rest), ..Definition::default() }),
            (_, Some(last)) => last.add(keyword, &name(rest), library.parent().unwrap_or(library), looks),
            (_, None) => {}
        }
    }
    for Definition { name, look, statements } in found {
        let material = Material { library: Some(statements), ..looks.material(look) };
        looks.materials.by_name.insert(name, material);
    }
}

#[derive(Default)]
struct Definition {
    name: String,
    look: Look,
    statements: Vec<(String, Option<PathBuf>)>,
}

impl Definition {
    /// `folder` is the library's, from the model's.
    fn add(&mut self, keyword: &str, rest: &str, folder: &Path, looks: &mut Looks) {
        let (words, file) = if is_map(keyword) { split_options(rest) } else { (rest, "") };
        let image = is_map(keyword).then(|| looks.locate(folder, file));
        let (look, values) = (&mut self.look, numbers(words.trim_start_matches("-halo").split_whitespace()));
        match (&*keyword.to_lowercase(), &image, &values[..]) {
            ("kd", _, &[grey]) => look.color = Some([grey; 3]),
            ("kd", _, &[red, green, blue, ..]) => look.color = Some([red, green, blue]),
            ("d", _, &[opacity]) => look.opacity = Some(opacity),
            // Some exporters write `Tr 1` for what is opaque, so `d` wins and `Tr` never hides a surface.
            ("tr", _, &[clear]) if clear < 1.0 => _ = look.opacity.get_or_insert(1.0 - clear),
            ("map_d", ..) => look.has_opacity_image = true,
            ("map_kd", Some(image), _) => {
                look.texture = looks.image(image).map(|image| texture(image, words))
            }
            _ => {}
        }
        let line = format!("{keyword} {words}").trim_end().to_owned();
        self.statements.push((line, image.map(|image| looks.path(&image))));
    }
}

/// The numbers that `words` start with.
fn numbers<'a>(words: impl Iterator<Item = &'a str>) -> Vec<f64> {
    words.map_while(|word| word.parse().ok()).collect()
}

fn texture(image: usize, options: &str) -> Texture {
    let after =
        |option: &'static str| options.split_whitespace().skip_while(move |word| *word != option).skip(1);
    let pair =
        |option, default| [0, 1].map(|axis| numbers(after(option)).get(axis).copied().unwrap_or(default));
    let is_clamped = [after("-clamp").next() == Some("on"); 2];
    Texture { scale: pair("-s", 1.0), offset: pair("-o", 0.0), is_clamped, ..Texture::of(image) }
}

/// The options that a map's statement starts with, such as `-s 2 2 -clamp on`, and its file.
pub(super) fn split_options(rest: &str) -> (&str, &str) {
    let (mut file, mut option) = (rest, "");
    while let Some((word, later)) = file.split_once(char::is_whitespace) {
        let is_value = word.parse::<f64>().is_ok() || ["on", "off"].contains(&word);
        if !(word.starts_with('-')
            || (is_value && !option.is_empty())
            || ["-imfchan", "-type"].contains(&option))
        {
            break;
        }
        option = word;
        file = later.trim_start();
    }
    (&rest[..rest.len() - file.len()], file)
}
