//! Images, and the reading of scanned pages.

use std::process::Command;
use std::time::{Duration, Instant};

use pdf_extract::{Dictionary, Object, Stream, dictionary};

use super::content::Interpreter;
use super::file::File;
use super::omissions::Cause;
use super::scan::Picture;
use super::tesseract::Tesseract;
use super::tests::{build, plain, read_pages, saved, text};
use super::{ReadError, image, read_with, read_within};

const WHOLE_PAGE: &str = "q 612 0 0 792 0 0 cm /Image Do Q ";

fn image(width: i32, height: i32, entries: Dictionary, data: &[u8]) -> Stream {
    let mut about = dictionary! { "Subtype" => "Image", "Width" => width, "Height" => height, "BitsPerComponent" => 8 };
    for (key, value) in entries {
        about.set(key, value);
    }
    Stream::new(about, data.to_vec())
}

/// A file whose last page has `image` as its `/Image`, and these entries.
fn file_with(pages: &[&str], image: Stream, entries: Dictionary) -> Vec<u8> {
    let mut file = build(plain(pages), dictionary! {});
    let (image, page) = (file.add_object(image), file.page_iter().last().unwrap());
    let page = file.get_dictionary_mut(page).unwrap();
    page.set(
        "Resources",
        dictionary! { "XObject" => dictionary! { "Image" => image } },
    );
    page.extend(&entries);
    saved(file)
}

fn picture(bytes: &[u8]) -> Picture {
    let file = File::open(bytes).unwrap();
    let page = file.objects.page_iter().last().unwrap();
    let scan = Interpreter::new(&file).page(page).unwrap().scan;
    scan.picture(&file, Instant::now() + Duration::from_secs(600))
        .unwrap()
}

fn square(points: i32) -> Dictionary {
    dictionary! { "MediaBox" => [0, 0, points, points].map(Object::from).to_vec() }
}

#[test]
fn images_are_decoded_to_grey() {
    let file = File::open(&saved(build(plain(&[""]), dictionary! {}))).unwrap();
    let palette = vec![
        "Indexed".into(),
        "DeviceRGB".into(),
        1.into(),
        Object::string_literal(&b"\xFF\xFF\xFF\0\0\0"[..]),
    ];
    let predicted = dictionary! { "Predictor" => 15, "Columns" => 2 };
    let group_4 = dictionary! { "K" => -1, "Columns" => 2 };
    // A page of two by two, and a region that holds the fax code below.
    let size = "00000002 00000002 00000000 00000000";
    let jbig2 = format!(
        "00000000 30 00 01 00000013 {size} 00 0000 00000001 26 00 01 00000013 {size} 00 01 5C"
    );
    for (entries, data, expected) in [
        (
            dictionary! { "BitsPerComponent" => 1 },
            &[0x80, 0x40][..],
            [255, 0, 0, 255],
        ),
        (
            dictionary! { "BitsPerComponent" => 4, "ColorSpace" => palette },
            &[0x01, 0x10],
            [255, 0, 0, 255],
        ),
        (
            dictionary! { "Decode" => vec![1.into(), 0.into()] },
            &[0, 5, 250, 255],
            [255, 250, 5, 0],
        ),
        (
            dictionary! { "Filter" => "RunLengthDecode" },
            &[254, 9, 0, 7, 128],
            [9, 9, 9, 7],
        ),
        (
            dictionary! { "Filter" => "ASCIIHexDecode", "DecodeParms" => predicted },
            b"01 0A0A 03 0101>",
            [10, 20, 6, 14],
        ),
        (
            dictionary! { "Filter" => vec!["ASCIIHexDecode".into(), "JBIG2Decode".into()] },
            jbig2.as_bytes(),
            [255, 0, 255, 0],
        ),
        // One white and one black pixel, then the same row again.
        (
            dictionary! { "Filter" => "CCITTFaxDecode", "DecodeParms" => group_4 },
            &[0b0101_1100],
            [255, 0, 255, 0],
        ),
    ] {
        let image = image(2, 2, entries, data);
        assert_eq!(
            image::decode(&file, &image).unwrap().pixels,
            expected,
            "{:?}",
            image.dict
        );
    }
    assert!(image::decode(&file, &image(1 << 30, 1 << 30, dictionary! {}, &[0])).is_none());
    for codec in ["DCTDecode", "JPXDecode", "JBIG2Decode"] {
        assert!(
            image::decode(
                &file,
                &image(2, 2, dictionary! { "Filter" => codec }, b"rubbish")
            )
            .is_none()
        );
    }
}

#[test]
fn strips_are_put_together_on_the_page_as_it_is_shown() {
    let strips = "q 12 0 0 6 0 6 cm /Image Do Q q -12 0 0 6 12 0 cm /Image Do Q";
    let corners = |degrees: i32| {
        let mut entries = square(12);
        entries.set("Rotate", degrees);
        let bitmap = picture(&file_with(
            &[strips],
            image(2, 1, dictionary! {}, &[0, 200]),
            entries,
        ))
        .bitmap;
        [(2, 2), (47, 2), (2, 47), (47, 47)].map(|(x, y)| bitmap.pixels[y * bitmap.width + x])
    };
    assert_eq!(corners(0), [0, 200, 200, 0]);
    assert_eq!(corners(90), [200, 0, 0, 200]);
}

#[test]
fn a_tilted_rule_is_levelled_and_lifted_from_the_picture() {
    let black = image(1, 1, dictionary! {}, &[0]);
    let mut picture = picture(&file_with(
        &["100 3 0 0.8 10 50 cm /Image Do"],
        black,
        square(120),
    ));
    assert!(!picture.is_blank());
    picture.straighten();
    assert!(picture.rules.iter().any(|[from, to]| to.0 - from.0 > 400));
    assert!(picture.is_blank());
}

#[test]
fn a_scanners_own_text_layer_is_marked_as_recognised() {
    let line = text(72, 600, 10, &["The gate was shut."]);
    let document = read_pages(&[&line, &format!("{WHOLE_PAGE} 3 Tr {line}")]).unwrap();
    assert_eq!(
        (document.structure.ocr_pages, document.omissions),
        (vec![2], vec![])
    );
}

#[test]
fn a_scan_that_runs_out_of_time_costs_only_its_pages() {
    let late = |pages: &[&str]| {
        read_with(&saved(build(plain(pages), dictionary! {})), 9, || {
            Err(Cause::OutOfTime)
        })
    };
    let document = late(&[&text(72, 600, 10, &["Typed."]), WHOLE_PAGE]).unwrap();
    assert_eq!(document.text, "Typed.");
    assert!(document.omissions[0].ends_with("raise parse_seconds"));
    assert_eq!(late(&[WHOLE_PAGE]), Err(ReadError::TimedOut(9)));
}

/// A JPEG of a page, which poppler prints at 200 dots an inch.
fn printed(contents: &str) -> Stream {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.pdf");
    let mut file = build(plain(&[contents]), dictionary! {});
    let tree = file
        .catalog()
        .unwrap()
        .get(b"Pages")
        .unwrap()
        .as_reference();
    file.get_dictionary_mut(tree.unwrap())
        .unwrap()
        .set("Count", 1);
    std::fs::write(&path, saved(file)).unwrap();
    let printer = Command::new("pdftoppm")
        .args(["-jpeg", "-r", "200"])
        .arg(path)
        .output();
    image(
        1700,
        2200,
        dictionary! { "Filter" => "DCTDecode" },
        &printer.unwrap().stdout,
    )
}

#[test]
#[ignore = "needs tesseract"]
fn a_page_that_was_scanned_askew_or_upside_down_is_read_back() {
    let prose = [
        "The weir at Tarn was rebuilt after the flood and now",
        "holds back 3,400 million tonnes of water in summer.",
    ];
    let (sin, cos) = 1.5_f64.to_radians().sin_cos();
    let page = format!("{cos} {sin} {} {cos} 0 0 cm 90 585 m 400 585 l S ", -sin)
        + &text(90, 680, 12, &prose)
        + &text(90, 590, 12, &["Gate"])
        + &text(300, 590, 12, &["Height"])
        + &text(90, 570, 12, &["North", "South"])
        + &text(300, 570, 12, &["145", "272"]);
    let (typed, scan) = (text(72, 600, 10, &["Typed."]), printed(&page));
    for degrees in [0, 180] {
        let file = file_with(
            &[&typed, WHOLE_PAGE],
            scan.clone(),
            dictionary! { "Rotate" => degrees },
        );
        let document = read_within(&file, 600).unwrap();
        for expected in ["Typed.", &prose.join(" "), "Gate: South; Height: 272"] {
            assert!(document.text.contains(expected), "{}", document.text);
        }
        assert_eq!(
            (document.structure.ocr_pages, document.omissions),
            (vec![2], vec![])
        );
    }
}

#[test]
#[ignore = "needs tesseract"]
fn specks_are_not_taken_for_text() {
    let speck = |place: u32| {
        if (place.wrapping_mul(place) % 8191).is_multiple_of(9) {
            0
        } else {
            255
        }
    };
    let specks = image(
        150,
        150,
        dictionary! {},
        &Vec::from_iter((0..150 * 150).map(speck)),
    );
    let file = file_with(&["200 0 0 200 0 0 cm /Image Do"], specks, square(200));
    let tesseract = Tesseract::find(Instant::now() + Duration::from_secs(600)).unwrap();
    assert_eq!(
        read_with(&file, 600, || Ok(tesseract)),
        Err(ReadError::Scanned)
    );
}
