//! Asks `pdf-extract` for the text and width of each of a font's codes.
//!
//! It knows the glyph names, the standard encodings and metrics, and the encodings inside
//! font programs, but tells only by drawing a page. So it is given a page that shows every code.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pdf_extract::{
    Dictionary, Document, MediaBox, Object, OutputDev, OutputError, Stream, Transform, dictionary,
};

/// The codes of a standard font in its own encoding.
pub(super) fn standard(name: &str) -> Vec<(String, f64)> {
    show_all(dictionary! { "Subtype" => "Type1", "BaseFont" => name }).unwrap_or_default()
}

pub(super) fn show_all(font: Dictionary) -> Option<Vec<(String, f64)>> {
    let every_code: String = (0..=u8::MAX).map(|code| format!("{code:02X}")).collect();
    let mut document = Document::new();
    let content = format!("BT /F 1 Tf <{every_code}> Tj ET").into_bytes();
    let content = document.add_object(Stream::new(Dictionary::new(), content));
    let page = document.add_object(dictionary! {
        "Type" => "Page",
        "MediaBox" => vec![Object::Integer(0); 4],
        "Contents" => content,
        "Resources" => dictionary! { "Font" => dictionary! { "F" => font } },
    });
    let pages = document.add_object(dictionary! { "Type" => "Pages", "Kids" => vec![page.into()] });
    let catalog = document.add_object(dictionary! { "Pages" => pages });
    document.trailer.set("Root", catalog);

    let mut shown = Shown(Vec::new());
    // Its font parsers panic on programs that they do not understand.
    catch_unwind(AssertUnwindSafe(|| {
        pdf_extract::output_doc(&document, &mut shown)
    }))
    .ok()?
    .ok()?;
    Some(shown.0)
}

struct Shown(Vec<(String, f64)>);

type Done = Result<(), OutputError>;

impl OutputDev for Shown {
    fn output_character(&mut self, _: &Transform, width: f64, _: f64, _: f64, text: &str) -> Done {
        self.0.push((text.to_owned(), width));
        Ok(())
    }

    fn begin_page(&mut self, _: u32, _: &MediaBox, _: Option<(f64, f64, f64, f64)>) -> Done {
        Ok(())
    }

    fn end_page(&mut self) -> Done {
        Ok(())
    }

    fn begin_word(&mut self) -> Done {
        Ok(())
    }

    fn end_word(&mut self) -> Done {
        Ok(())
    }

    fn end_line(&mut self) -> Done {
        Ok(())
    }
}
