//! The polygons of one COLLADA geometry.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::document::{Document, with_decimal_points};
use crate::Attribute;
use crate::io::fault::Fault;
use crate::io::read::builder::Builder;
use crate::io::text::{self, quoted};
use crate::io::xml::Element;
use crate::mesh::is_coordinate;

/// The polygons of one material.
pub(super) struct Patch<'a> {
    pub material: Option<&'a str>,
    pub polygons: Builder,
}

/// The rows of a source, each as its first three named numbers.
type Rows = Vec<[f64; 3]>;

/// The place of an index among those of a corner, and the source that it points into.
type Input<'a> = (usize, &'a Element);

pub(super) fn patches<'a>(
    document: &mut Document<'a>,
    geometry: &'a Element,
) -> Result<Vec<Patch<'a>>, Fault> {
    if let Some(other) = geometry.child("brep").or(geometry.child("convex_mesh")) {
        return Err(other.fault("is not read; export polygons"));
    }
    let (mut patches, mut sources) = (Vec::new(), FxHashMap::default());
    for primitive in geometry.all("mesh").flat_map(|mesh| &mesh.children) {
        let has_polygons =
            ["triangles", "polylist", "polygons", "tristrips", "trifans"].contains(&&*primitive.name);
        if has_polygons && primitive.child("p").or(primitive.child("ph")).is_some() {
            patches.push(patch(document, primitive, &mut sources)?);
        }
    }
    Ok(patches)
}

/// `sources` keeps the rows of each source by its place in the text, as patches share them.
fn patch<'a>(
    document: &mut Document<'a>,
    primitive: &'a Element,
    sources: &mut FxHashMap<usize, Rows>,
) -> Result<Patch<'a>, Fault> {
    let (stride, inputs) = inputs(document, primitive)?;
    for (_, source) in inputs.iter().flatten() {
        if let Entry::Vacant(new) = sources.entry(source.span.start) {
            document.budget.spend(new.insert(rows(document, source)?).len())?;
        }
    }
    let [positions, normals, uvs] =
        inputs.map(|input| input.map(|(offset, source)| (offset, &sources[&source.span.start])));
    let (offset, positions) = positions.ok_or_else(|| primitive.fault("has no positions"))?;

    let (mut polygons, mut vertices) = (Builder::default(), FxHashMap::default());
    let mut corners = |list: &Element, polygons: &mut Builder| -> Result<Vec<u32>, Fault> {
        let indices = integers(document, list)?;
        if !indices.len().is_multiple_of(stride) {
            return Err(list.fault(format!("has {} indices, and each corner needs {stride}", indices.len())));
        }
        let vertex = |corner: &[u32]| {
            let pick = |input: Option<(usize, &Rows)>| input.map(|(offset, _)| corner[offset]);
            let new = match vertices.entry((corner[offset], pick(normals), pick(uvs))) {
                Entry::Occupied(known) => return Ok(*known.get()),
                Entry::Vacant(new) => new,
            };
            let position =
                positions.get(corner[offset] as usize).filter(|row| row.iter().copied().all(is_coordinate));
            let missing =
                || list.fault(format!("uses vertex {}, which is missing or not finite", corner[offset]));
            let index = polygons.positions.len();
            polygons.positions.push(*position.ok_or_else(missing)?);
            // A bad normal or texture coordinate is no reason to refuse the shape.
            let row = |(offset, rows): (usize, &Rows)| {
                rows.get(corner[offset] as usize).copied().unwrap_or_default()
            };
            normals.map(row).inspect(|&normal| polygons.set_rows(&Attribute::Normal, index, &[normal]));
            uvs.map(row).inspect(|&[u, v, _]| polygons.set_rows(&Attribute::Uv(0), index, &[[u, 1.0 - v]]));
            Ok(*new.insert(index as u32))
        };
        indices.chunks(stride).map(vertex).collect()
    };
    for list in &primitive.children {
        let added = match &*list.name {
            "p" => add_polygons(document, primitive, &corners(list, &mut polygons)?, &mut polygons),
            "ph" => {
                let outline = corners(list.require_child("p")?, &mut polygons)?;
                let holes: Result<Vec<_>, _> =
                    list.all("h").map(|hole| corners(hole, &mut polygons)).collect();
                polygons.polygon_with_holes(outline, &holes?)
            }
            _ => continue,
        };
        added.map_err(|fault| fault.on(list.line))?;
    }
    Ok(Patch { material: primitive.get("material"), polygons })
}

/// The indices to a corner, and the offset and the source of its position, normal and texture coordinate.
fn inputs<'a>(
    document: &Document<'a>,
    primitive: &Element,
) -> Result<(usize, [Option<Input<'a>>; 3]), Fault> {
    let (mut stride, mut found) = (1, [None; 3]);
    for input in primitive.all("input") {
        let offset = integer(input, "offset", 0)?;
        stride = stride.max(offset + 1);
        let own: Vec<&Element> = match input.get("semantic") {
            Some("VERTEX") => document.target(input, "source", &["vertices"])?.all("input").collect(),
            _ => vec![input],
        };
        for input in own {
            let kind = ["POSITION", "NORMAL", "TEXCOORD"]
                .iter()
                .position(|&kind| input.get("semantic") == Some(kind));
            match (kind, document.target(input, "source", &["source"])) {
                (Some(0), Err(fault)) => return Err(fault),
                (Some(kind), Ok(source)) => _ = found[kind].get_or_insert((offset, source)),
                _ => {}
            }
        }
    }
    Ok((stride, found))
}

fn rows(document: &Document, source: &Element) -> Result<Rows, Fault> {
    let accessor = source.require_child("technique_common")?.require_child("accessor")?;
    let array = source
        .child("float_array")
        .map_or_else(|| document.target(accessor, "source", &["float_array"]), Ok)?;
    // Old Windows programs write NaN as `1.#QNAN`.
    let number = |word: &str| {
        if word.contains('#') { Ok(f64::NAN) } else { text::number(word, array.line) }
    };
    let content = with_decimal_points(document.content(array));
    let numbers: Vec<f64> = content.split_ascii_whitespace().map(number).collect::<Result<_, _>>()?;
    let (offset, stride) = (integer(accessor, "offset", 0)?, integer(accessor, "stride", 1)?.max(1));
    let columns = columns(accessor, stride);
    // Where sources are interleaved, the last row of one may be shorter than its stride.
    let rows = numbers.get(offset..).unwrap_or_default().chunks(stride);
    let whole = rows.filter(|row| columns.iter().all(|&column| column < row.len()));
    Ok(whole
        .map(|row| std::array::from_fn(|at| columns.get(at).map_or(0.0, |&column| row[column])))
        .collect())
}

/// The places of the first three numbers to read in each row. A `<param>` with no name is skipped,
/// unless none has a name.
fn columns(accessor: &Element, stride: usize) -> Vec<usize> {
    let is_named = |param: &Element| param.get("name").is_some_and(|name| !name.is_empty());
    let width = |param: &Element| match param.get("type").and_then(|kind| kind.strip_prefix("float")) {
        Some(digit @ ("2" | "3" | "4")) => digit.parse().unwrap_or(1),
        _ => 1,
    };
    let mut named: Vec<bool> =
        accessor.all("param").flat_map(|param| vec![is_named(param); width(param)]).collect();
    if !named.contains(&true) {
        named.clear();
    }
    (0..stride).filter(|&column| named.get(column) != Some(&false)).take(3).collect()
}

/// Some exporters write -1 for a corner without texture, which here is past the end of any source.
fn integers(document: &Document, list: &Element) -> Result<Vec<u32>, Fault> {
    let integer = |word: &str| match word.parse::<i64>() {
        Ok(index) => Ok(index.try_into().unwrap_or(u32::MAX)),
        Err(_) => Err(list.fault(format!("holds {}, which is not an index", quoted(word)))),
    };
    document.content(list).split_ascii_whitespace().map(integer).collect()
}

fn add_polygons(
    document: &Document,
    primitive: &Element,
    mut corners: &[u32],
    polygons: &mut Builder,
) -> Result<(), Fault> {
    match &*primitive.name {
        "polygons" => polygons.polygon(corners),
        "trifans" => (2..corners.len())
            .try_for_each(|at| polygons.polygon(&[corners[0], corners[at - 1], corners[at]])),
        "tristrips" => (corners.windows(3).enumerate())
            .try_for_each(|(at, strip)| polygons.polygon(&[strip[at % 2], strip[1 - at % 2], strip[2]])),
        kind => {
            let sizes = match kind {
                "polylist" => integers(document, primitive.require_child("vcount")?)?,
                _ => vec![3; corners.len() / 3],
            };
            if sizes.iter().map(|&size| u64::from(size)).sum::<u64>() != corners.len() as u64 {
                return Err(primitive.fault("has another number of corners than its polygons need"));
            }
            sizes
                .into_iter()
                .try_for_each(|size| polygons.polygon(corners.split_off(..size as usize).unwrap_or_default()))
        }
    }
}

fn integer(element: &Element, name: &str, default: u32) -> Result<usize, Fault> {
    let value = element.get(name).map_or(Ok(default), |word| word.trim().parse());
    value.map(|value| value as usize).map_err(|_| element.fault(format!("needs a whole number as `{name}`")))
}
