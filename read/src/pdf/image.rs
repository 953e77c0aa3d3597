//! Decodes an image to shades of grey.

use hayro_ccitt::EncodingMode;
use pdf_extract::{Dictionary, Object, Stream};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::file::{Codec, File};

pub(super) const WHITE: u8 = u8::MAX;
/// Enough for A3 at 600 dots an inch.
const PIXEL_LIMIT: usize = 72_000_000;
/// Decoding JPEG 2000 takes four bytes a sample, so a larger image is read at a lower resolution.
const JPEG_2000_SIDE: u32 = 2400;
/// Colour spaces can be defined by one another.
const COLOUR_DEPTH: usize = 4;

/// One byte a pixel, in rows from the top. Never empty.
pub(super) struct Bitmap {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) pixels: Vec<u8>,
}

impl Bitmap {
    /// What `pixels` lacks is white.
    pub(super) fn new(width: usize, height: usize, mut pixels: Vec<u8>) -> Option<Self> {
        pixels.resize(area(width, height)?, WHITE);
        Some(Self {
            width,
            height,
            pixels,
        })
    }

    pub(super) fn inverted(mut self) -> Self {
        self.pixels.iter_mut().for_each(|pixel| *pixel = !*pixel);
        self
    }
}

fn area(width: usize, height: usize) -> Option<usize> {
    (width.checked_mul(height)).filter(|area| (1..=PIXEL_LIMIT).contains(area))
}

pub(super) fn decode(file: &File, image: &Stream) -> Option<Bitmap> {
    let about = &image.dict;
    let (width, height) = (file.count(about, b"Width")?, file.count(about, b"Height")?);
    area(width, height)?;
    let (data, codec) = file.image_data(image).ok()?;
    let colours = file.get(about, b"ColorSpace");
    let colours = colours.map_or(Some(Colours::Direct(1)), |it| Colours::of(file, it, 0));
    let mut bitmap = match codec {
        None => {
            let bits = file.count(about, b"BitsPerComponent").unwrap_or(1);
            let pixels = colours.as_ref()?.unpacked(&data, width, height, bits)?;
            Bitmap::new(width, height, pixels)?
        }
        Some(Codec { name, parameters }) => match name {
            b"DCTDecode" => jpeg(&data)?,
            b"JPXDecode" => jpeg_2000(&data)?,
            b"JBIG2Decode" => jbig2(file, &data, parameters)?,
            _ => fax(file, &data, parameters, height)?,
        },
    };
    // The two codecs for black and white give samples, which a palette may swap.
    if let (Some(Codec { name, .. }), Some(Colours::Palette(shades))) = (codec, &colours)
        && matches!(name, b"JBIG2Decode" | b"CCITTFaxDecode")
        && shades.first() > shades.last()
    {
        bitmap = bitmap.inverted();
    }
    let range = file.numbers(file.array(about, b"Decode"));
    let is_inverted = matches!(range[..], [low, high, ..] if low > high);
    Some(if is_inverted {
        bitmap.inverted()
    } else {
        bitmap
    })
}

enum Colours {
    /// Grey, RGB or CMYK, by the number of components.
    Direct(usize),
    /// The amount of one ink.
    Tint,
    Palette(Vec<u8>),
}

impl Colours {
    fn of(file: &File, space: &Object, depth: usize) -> Option<Self> {
        let space = file.resolve(space);
        let parts = (space.as_array()).map_or(std::slice::from_ref(space), Vec::as_slice);
        let part = |place: usize| Some(file.resolve(parts.get(place)?));
        Some(match part(0)?.as_name().ok()? {
            b"DeviceGray" | b"CalGray" => Self::Direct(1),
            b"DeviceRGB" | b"CalRGB" => Self::Direct(3),
            b"DeviceCMYK" => Self::Direct(4),
            b"ICCBased" => {
                let components = file.count(&part(1)?.as_stream().ok()?.dict, b"N");
                Self::Direct(components.filter(|count| (1..=4).contains(count))?)
            }
            b"Separation" => Self::Tint,
            b"Indexed" if depth < COLOUR_DEPTH => {
                let base = Self::of(file, part(1)?, depth + 1)?;
                let table = part(3)?.as_str().map(<[u8]>::to_vec);
                let table = table.ok().or_else(|| file.data(part(3)?).ok())?;
                let entries = table.chunks_exact(base.components()).take(256);
                Self::Palette(entries.map(|entry| base.shade(entry)).collect())
            }
            _ => return None,
        })
    }

    fn components(&self) -> usize {
        match self {
            Self::Direct(components) => *components,
            _ => 1,
        }
    }

    fn shade(&self, samples: &[u8]) -> u8 {
        let luma = |red: u8, green: u8, blue: u8| {
            ((77 * u32::from(red) + 150 * u32::from(green) + 29 * u32::from(blue)) >> 8) as u8
        };
        match (self, samples) {
            (Self::Tint, &[tint]) => !tint,
            (Self::Palette(shades), &[index]) => *shades.get(usize::from(index)).unwrap_or(&WHITE),
            (_, &[red, green, blue]) => luma(red, green, blue),
            (_, &[cyan, magenta, yellow, black]) => {
                !luma(cyan, magenta, yellow).saturating_add(black)
            }
            _ => *samples.first().unwrap_or(&WHITE),
        }
    }

    /// The shades of samples that are packed in rows of whole bytes.
    fn unpacked(&self, data: &[u8], width: usize, height: usize, bits: usize) -> Option<Vec<u8>> {
        if ![1, 2, 4, 8, 16].contains(&bits) || data.is_empty() {
            return None;
        }
        let count = width * self.components();
        let most = WHITE >> 8_usize.saturating_sub(bits);
        let stretch = match self {
            Self::Palette(_) => 1,
            _ => WHITE / most,
        };
        let (mut pixels, mut samples) = (Vec::new(), vec![0; count]);
        for row in data.chunks_exact((count * bits).div_ceil(8)).take(height) {
            for (place, sample) in samples.iter_mut().enumerate() {
                let bit = place * bits;
                *sample = (row[bit / 8] >> 8_usize.saturating_sub(bits + bit % 8) & most) * stretch;
            }
            let colours = samples.chunks_exact(self.components());
            pixels.extend(colours.map(|colour| self.shade(colour)));
        }
        Some(pixels)
    }
}

fn jpeg(data: &[u8]) -> Option<Bitmap> {
    let mut headers = JpegDecoder::new(ZCursor::new(data));
    headers.decode_headers().ok()?;
    let (width, height) = headers.output_dimensions()?;
    area(width, height)?;
    let (space, colours) = match headers.input_colorspace()? {
        ColorSpace::Luma | ColorSpace::YCbCr => (ColorSpace::Luma, Colours::Direct(1)),
        _ => (ColorSpace::RGB, Colours::Direct(3)),
    };
    let options = DecoderOptions::default().jpeg_set_out_colorspace(space);
    let samples = JpegDecoder::new_with_options(ZCursor::new(data), options).decode();
    Bitmap::new(
        width,
        height,
        colours.unpacked(&samples.ok()?, width, height, 8)?,
    )
}

fn jpeg_2000(data: &[u8]) -> Option<Bitmap> {
    let settings = hayro_jpeg2000::DecodeSettings {
        target_resolution: Some((JPEG_2000_SIDE, JPEG_2000_SIDE)),
        ..Default::default()
    };
    let image = hayro_jpeg2000::Image::new(data, &settings).ok()?;
    let (width, height) = (image.width() as usize, image.height() as usize);
    let components = usize::from(image.color_space().num_channels());
    area(area(width, height)?, components)?;
    let mut context = hayro_jpeg2000::DecoderContext::default();
    let samples = image.decode(&mut context).ok()?.data_u8().ok()?;
    let colours = samples.chunks_exact(components + usize::from(image.has_alpha()));
    let pixels = colours.map(|colour| Colours::Direct(components).shade(&colour[..components]));
    Bitmap::new(width, height, pixels.collect())
}

fn jbig2(file: &File, data: &[u8], parameters: Option<&Dictionary>) -> Option<Bitmap> {
    let settings = hayro_jbig2::DecodeSettings {
        memory_limit: Some(PIXEL_LIMIT),
        ..Default::default()
    };
    let globals = match parameters.and_then(|it| file.get(it, b"JBIG2Globals")) {
        Some(shared) => Some(hayro_jbig2::Globals::new(&file.data(shared).ok()?, &settings).ok()?),
        None => None,
    };
    let page = hayro_jbig2::Page::new_embedded(data, globals.as_ref(), &settings).ok()?;
    let (width, height) = (page.width() as usize, page.height() as usize);
    area(width, height)?;
    Bitmap::new(width, height, page.decode().ok()?.data_u8().ok()?)
}

fn fax(file: &File, data: &[u8], parameters: Option<&Dictionary>, height: usize) -> Option<Bitmap> {
    let parameter = |key: &[u8]| file.get(parameters?, key);
    let flag = |key: &[u8]| parameter(key)?.as_bool().ok();
    let width = (parameters.and_then(|it| file.count(it, b"Columns"))).unwrap_or(1728);
    area(width, height)?;
    let settings = hayro_ccitt::DecodeSettings {
        columns: width as u32,
        rows: height as u32,
        end_of_block: flag(b"EndOfBlock").unwrap_or(true),
        end_of_line: flag(b"EndOfLine").unwrap_or(false),
        rows_are_byte_aligned: flag(b"EncodedByteAlign").unwrap_or(false),
        encoding: match parameter(b"K").and_then(|k| k.as_i64().ok()).unwrap_or(0) {
            ..0 => EncodingMode::Group4,
            0 => EncodingMode::Group3_1D,
            1.. => EncodingMode::Group3_2D,
        },
        strict: false,
        cancel: None,
    };
    let mut rows = FaxRows {
        bitmap: Bitmap::new(width, height, Vec::new())?,
        done: 0,
    };
    // The rows before a fault are kept.
    let _ = hayro_ccitt::decode(data, &mut rows, &settings);
    (rows.done > 0).then(|| match flag(b"BlackIs1") {
        Some(true) => rows.bitmap.inverted(),
        _ => rows.bitmap,
    })
}

struct FaxRows {
    bitmap: Bitmap,
    done: usize,
}

impl hayro_ccitt::Decoder for FaxRows {
    fn push_row(&mut self, changes: &[u32]) {
        let width = self.bitmap.width;
        if let Some(row) = self.bitmap.pixels.chunks_mut(width).nth(self.done) {
            for black in changes.chunks(2) {
                let end = black.get(1).map_or(width, |&end| width.min(end as usize));
                let run = row.get_mut(black[0] as usize..end);
                run.unwrap_or_default().fill(0);
            }
        }
        self.done += 1;
    }
}
