//! Reads scanned pages, several at a time, for as long as the time lasts.

use std::num::NonZero;
use std::sync::Mutex;
use std::thread;
use std::time::Instant;

use super::file::File;
use super::hocr::Recognition;
use super::omissions::Cause;
use super::page::{Page, Span};
use super::scan::{Picture, Scan};
use super::tesseract::{Lines, Tesseract};

/// Each takes about 150 MB, and several files may be read at once.
const MOST_PROCESSES: usize = 4;
/// A page with fewer bytes of text than this, outside its margins, has only a stamp or a caption.
const STAMP_BYTES: usize = 100;
/// The share of a page's height at the top and at the bottom that running heads take.
const MARGIN: f64 = 0.09;

/// Whether what a page says is in its images.
pub(super) fn is_scanned(page: &Page) -> bool {
    let is_in_body = |span: &&Span| (MARGIN..1.0 - MARGIN).contains(&(span.baseline / page.height));
    let body = page.spans.iter().filter(is_in_body);
    // A logo takes less than the first share, and a small figure less than the second.
    match body.map(|span| span.text.len()).sum() {
        0 => page.pictured > 0.02,
        1..STAMP_BYTES => page.pictured > 0.25,
        _ => false,
    }
}

/// What each numbered scan says. A blank one gives an empty page.
pub(super) fn read(
    file: &File,
    scans: &[(usize, Scan)],
    tesseract: impl FnOnce() -> Result<Tesseract, Cause>,
) -> Vec<(usize, Result<Page, Cause>)> {
    let unread = |cause| Vec::from_iter(scans.iter().map(|(number, _)| (*number, Err(cause))));
    let tesseract = &match (!scans.is_empty()).then(tesseract) {
        Some(Ok(tesseract)) => tesseract,
        Some(Err(cause)) => return unread(cause),
        None => return Vec::new(),
    };
    let mut pages = unread(Cause::OutOfTime);
    let has_time = || Instant::now() < tesseract.deadline;
    let waiting = Mutex::new(scans.iter().zip(&mut pages));
    let next = || waiting.lock().ok()?.next().filter(|_| has_time());
    let work = || {
        while let Some(((_, scan), (_, page))) = next() {
            match scan.picture(file, tesseract.deadline) {
                Some(picture) => *page = recognise(picture, tesseract),
                None if has_time() => *page = Err(Cause::Undecodable),
                None => {}
            }
        }
    };
    let processes = thread::available_parallelism().map_or(1, NonZero::get);
    thread::scope(|scope| {
        for _ in 1..processes.min(MOST_PROCESSES).min(scans.len()) {
            // The name tells a panic hook that this is a parser's. Fewer threads only take longer.
            let helper = thread::Builder::new().name("reader".to_owned());
            let _ = helper.spawn_scoped(scope, work);
        }
        work();
    });
    pages
}

fn recognise(mut picture: Picture, tesseract: &Tesseract) -> Result<Page, Cause> {
    if picture.is_blank() {
        return Ok(Page::default());
    }
    picture.straighten();
    let run = |picture: &Picture, script: &str, lines| {
        let hocr = tesseract.read(&picture.bitmap, script, lines)?;
        Ok(Recognition::parse(&hocr))
    };
    let is_photograph = picture.is_photograph();
    let lines = if is_photograph {
        Lines::InRegions
    } else {
        Lines::AcrossPage
    };
    // Most pages are upright, and looking first would take half as long again.
    let first = (!tesseract.needs_script()).then(|| run(&picture, "", lines));
    let (mut found, mut script) = (first.transpose()?, String::new());
    if !found.as_ref().is_some_and(Recognition::is_upright) {
        let glance = tesseract.glance(&picture.bitmap);
        if glance.quarters > 0 {
            picture.turn_by_quarters(glance.quarters);
            found = None;
        }
        script = glance.script;
    }
    let mut found = found.map_or_else(|| run(&picture, &script, lines), Ok)?;
    if !(is_photograph || found.is_clean())
        && let Ok(other) = run(&picture, &script, Lines::InRegions)
        && other.sure_words() > found.sure_words()
    {
        found = other;
    }
    found.into_page(&picture).ok_or(Cause::Illegible)
}

/// Puts what was recognised in place of `page`, and keeps the text that was printed over the scan.
pub(super) fn merge(page: &mut Page, recognised: Page) {
    let printed = std::mem::replace(page, recognised);
    page.spans.retain(|span| {
        !printed.spans.iter().any(|over| {
            (over.baseline - span.baseline).abs() < 0.5 * span.size
                && over.right.min(span.right) - over.left.max(span.left) > 0.7 * span.width()
        })
    });
    page.spans.extend(printed.spans);
    page.sideways = printed.sideways;
}
