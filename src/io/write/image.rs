//! Images as sidecars, in an encoding that the format's readers know.

use std::sync::Arc;

use crate::io::materials::ImageKind;

#[derive(Clone)]
pub(super) struct ImageFile {
    /// A checksum with an extension, so that no other image ever takes its place.
    pub name: String,
    pub bytes: Arc<[u8]>,
}

impl ImageFile {
    /// The image as it is if its kind is `accepted`, and otherwise as a PNG if it can be converted.
    pub fn new(kind: ImageKind, bytes: &Arc<[u8]>, accepted: &[ImageKind]) -> Option<Self> {
        let (kind, bytes) = match accepted.contains(&kind) {
            true => (kind, bytes.clone()),
            false => (ImageKind::Png, as_png(kind, bytes)?.into()),
        };
        Some(Self { name: format!("{:016x}.{}", xxhash_rust::xxh3::xxh3_64(&bytes), kind.name()), bytes })
    }
}

#[cfg(feature = "images")]
fn as_png(kind: ImageKind, bytes: &[u8]) -> Option<Vec<u8>> {
    /// Enough for 16,384 pixels each way, which is the most that graphics cards take.
    const MOST_BYTES: usize = 1 << 30;

    let source = std::io::Cursor::new(bytes);
    let (pixels, (width, height)) = match kind {
        ImageKind::Jpeg => {
            // By default it gives RGB, and refuses a larger image.
            let mut decoder = zune_jpeg::JpegDecoder::new(source);
            (decoder.decode().ok()?, decoder.info().map(|info| (info.width.into(), info.height.into()))?)
        }
        ImageKind::Webp => {
            let mut decoder = image_webp::WebPDecoder::new(source).ok()?;
            let mut pixels = vec![0; decoder.output_buffer_size().filter(|&size| size <= MOST_BYTES)?];
            decoder.read_image(&mut pixels).ok()?;
            (pixels, decoder.dimensions())
        }
        _ => return None,
    };
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, width, height);
    encoder.set_color(match pixels.len().checked_div(width as usize * height as usize)? {
        1 => png::ColorType::Grayscale,
        3 => png::ColorType::Rgb,
        _ => png::ColorType::Rgba,
    });
    let mut writer = encoder.write_header().ok()?;
    writer.write_image_data(&pixels).and_then(|()| writer.finish()).ok()?;
    Some(png)
}

#[cfg(not(feature = "images"))]
fn as_png(_: ImageKind, _: &[u8]) -> Option<Vec<u8>> {
    None
}
