//! The Polygon File Format, as text and in both byte orders.

use super::builder::Builder;
use super::looks::{OPAQUE, full_scale, linear_color};
use super::scalar::Scalar;
use crate::Attribute;
use crate::io::fault::Fault;
use crate::io::text::{self, quoted};

struct Property {
    name: String,
    scalar: Scalar,
    /// The type of the length, if this is a list.
    length: Option<Scalar>,
}

struct Element {
    name: String,
    count: usize,
    properties: Vec<Property>,
}

enum Body<'a> {
    /// The words, each with its line, and the line of the last one taken.
    Text(Box<dyn Iterator<Item = (usize, &'a str)> + 'a>, usize),
    Binary {
        rest: &'a [u8],
        big_endian: bool,
    },
}

impl Body<'_> {
    fn next(&mut self, scalar: Scalar) -> Result<Option<f64>, Fault> {
        match self {
            Self::Text(words, last) => words
                .next()
                .map(|(line, word)| {
                    text::number(word, {
                        *last = line;
                        line
                    })
                })
                .transpose(),
            Self::Binary { rest, big_endian } => Ok(rest.split_off(..scalar.size()).and_then(|bytes| {
                let mut value = [0; 8];
                value[..bytes.len()].copy_from_slice(bytes);
                if *big_endian {
                    value[..bytes.len()].reverse();
                }
                scalar.read(&value)
            })),
        }
    }

    fn locate(&self, fault: Fault) -> Fault {
        match self {
            Self::Text(_, line) => fault.on(*line),
            Self::Binary { .. } => fault,
        }
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Builder, Fault> {
    const END: &[u8] = b"\nend_header";
    let end = bytes.windows(END.len()).position(|window| window == END).map(|at| at + END.len());
    let rest = &bytes[end.unwrap_or(bytes.len())..];
    let header = text::decode(&bytes[..end.unwrap_or(bytes.len())]);
    let (format, elements, header_lines) = read_header(&header)?;
    let text;
    let mut body = match format {
        "ascii" => {
            text = text::decode(bytes);
            let lines = text::lines(&text).skip(header_lines);
            Body::Text(
                Box::new(
                    lines
                        .flat_map(|(line, content)| content.split_whitespace().map(move |word| (line, word))),
                ),
                header_lines,
            )
        }
        "binary_little_endian" | "binary_big_endian" => {
            let start = rest.iter().position(|&byte| byte == b'\n').map_or(rest.len(), |at| at + 1);
            Body::Binary { rest: &rest[start..], big_endian: format == "binary_big_endian" }
        }
        other => return Err(Fault::at(2, format!("{} is not a PLY format", quoted(other)))),
    };
    let mut builder = Builder::default();
    let mut rings = Vec::new();
    for element in elements.iter().filter(|element| !element.properties.is_empty()) {
        read_element(element, &mut body, &mut builder, &mut rings).map_err(|fault| body.locate(fault))?;
    }
    rings.iter().try_for_each(|ring| builder.polygon(ring))?;
    Ok(builder)
}

/// The format, the elements and the number of lines.
fn read_header(header: &str) -> Result<(&str, Vec<Element>, usize), Fault> {
    let (mut format, mut elements, mut started) = ("", Vec::<Element>::new(), false);
    for (line, content) in text::lines(header) {
        let scalar = |name: &str| {
            Ok(match name {
                "char" | "int8" => Scalar::I8,
                "uchar" | "uint8" => Scalar::U8,
                "short" | "int16" => Scalar::I16,
                "ushort" | "uint16" => Scalar::U16,
                "int" | "int32" => Scalar::I32,
                "uint" | "uint32" => Scalar::U32,
                "int64" => Scalar::I64,
                "uint64" => Scalar::U64,
                "float" | "float32" => Scalar::F32,
                "double" | "float64" => Scalar::F64,
                _ => return Err(Fault::at(line, format!("{} is not a PLY type", quoted(name)))),
            })
        };
        let words: Vec<&str> = content.split_whitespace().collect();
        match (&words[..], elements.last_mut()) {
            ([], _) => {}
            (["ply" | "PLY"], _) => started = true,
            ([word, ..], _) if !started => {
                return Err(Fault::at(line, format!("expected `ply`, found {}", quoted(word))));
            }
            (["format", name, ..], _) => format = name,
            (["element", name, count], _) => {
                let count = text::count(Some(count), "a count", line)?;
                elements.push(Element { name: name.to_string(), count, properties: Vec::new() });
            }
            (["property", "list", length, item, name], Some(element)) => {
                element.properties.push(Property {
                    name: name.to_string(),
                    scalar: scalar(item)?,
                    length: Some(scalar(length)?),
                });
            }
            (["property", kind, name], Some(element)) => {
                element.properties.push(Property {
                    name: name.to_string(),
                    scalar: scalar(kind)?,
                    length: None,
                });
            }
            (["element" | "property", ..], _) => {
                return Err(Fault::at(line, format!("{} is malformed", quoted(content))));
            }
            (["end_header"], _) => return Ok((format, elements, line)),
            // Comments, with or without their keyword.
            _ => {}
        }
    }
    Err(Fault::new("the file ends before `end_header`"))
}

/// Faces go straight into the builder, or into `rings` if they come before their vertices.
fn read_element(
    element: &Element,
    body: &mut Body,
    builder: &mut Builder,
    rings: &mut Vec<Vec<u32>>,
) -> Result<(), Fault> {
    let column = |name: &str| {
        element.properties.iter().position(|property| property.name == name && property.length.is_none())
    };
    let xyz = [column("x"), column("y"), column("z")];
    let rgba = [["red", "r"], ["green", "g"], ["blue", "b"], ["alpha", "a"]]
        .map(|[name, short]| column(name).or(column(&format!("diffuse_{name}"))).or(column(short)));
    let (first, mut colors) = (builder.positions.len(), Vec::new());
    let (mut row, mut ring) = (vec![0.0; element.properties.len()], Vec::new());
    for index in 1..=element.count {
        let mut next = |scalar| {
            body.next(scalar)?.ok_or_else(|| {
                Fault::new(format!("the file ends in {} {index} of {}", element.name, element.count))
            })
        };
        ring.clear();
        for (property, value) in element.properties.iter().zip(&mut row) {
            *value = next(property.length.unwrap_or(property.scalar))?;
            for _ in 0..property.length.map_or(0, |_| *value as usize) {
                let item = next(property.scalar)?;
                if matches!(&*property.name, "vertex_indices" | "vertex_index") {
                    ring.push(item);
                }
            }
        }
        let mut add = |ring: &[f64]| {
            let vertex = |&item: &f64| {
                Some(item as u32)
                    .filter(|&vertex| f64::from(vertex) == item)
                    .ok_or_else(|| Fault::new(format!("{item} is not a valid index")))
            };
            let ring = ring.iter().map(vertex).collect::<Result<Vec<u32>, Fault>>()?;
            if builder.positions.is_empty() {
                rings.push(ring)
            } else {
                builder.polygon(&ring)?
            }
            Ok::<_, Fault>(())
        };
        match (&*element.name, xyz) {
            ("vertex", [Some(x), Some(y), Some(z)]) => {
                builder.positions.push([row[x], row[y], row[z]]);
                if let [Some(_), Some(_), Some(_), _] = rgba {
                    let part = |at: usize| row[at] / element.properties[at].scalar.full_scale();
                    colors.push(rgba.map(|column| column.map_or(OPAQUE, part)));
                }
                if ![x, y, z].iter().all(|&axis| crate::mesh::is_coordinate(row[axis])) {
                    return Err(Fault::new(format!("vertex {index} is not finite, or is beyond 1e50")));
                }
            }
            ("vertex", _) => return Err(Fault::new("the vertices lack x, y or z")),
            ("face", _) => add(&ring)?,
            ("tristrips", _) => {
                for (at, window) in
                    ring.split(|&item| item == -1.0).flat_map(|strip| strip.windows(3).enumerate())
                {
                    add(&[window[at % 2], window[1 - at % 2], window[2]])?;
                }
            }
            _ => {}
        }
    }
    if !colors.is_empty() {
        builder.set_rows(&Attribute::Color, first, &in_linear_light(colors));
    }
    Ok(())
}

fn in_linear_light(mut colors: Vec<[f64; 4]>) -> Vec<[f64; 4]> {
    // Some scanners leave the opacity at zero throughout, and mean nothing by it.
    if colors.iter().all(|color| color[3] == 0.0) {
        colors.iter_mut().for_each(|color| color[3] = OPAQUE);
    }
    let full = full_scale(&colors);
    colors.into_iter().map(|color| linear_color(color.map(|part| part / full))).collect()
}
