//! PowerPoint presentations. Each slide is a page.

use std::collections::HashMap;

use admiralty_core::Document;
use roxmltree::Node;

use crate::ReadError;
use crate::drawing::{self, is_set, related, text};
use crate::package::{Package, missing, resolved};
use crate::prose::{Kind, Prose};
use crate::room::Room;
use crate::xml::{attribute, child, children, descendants, name, outermost, parse};

pub(crate) fn read(bytes: &[u8], room: &Room) -> Result<Document, ReadError> {
    let mut package = Package::open(bytes, room.limit(), "PowerPoint", "pptx")?;
    let main = package.main_part("ppt/presentation.xml")?;
    let targets = package.relations(&main)?;
    let presentation = package.required(&main)?;
    let presentation = parse(&presentation)?;
    let lists = children(presentation.root_element(), "sldIdLst");
    let slides = Vec::from_iter(lists.flat_map(|list| children(list, "sldId")));

    let mut prose = Prose::default();
    for (page, &slide) in slides.iter().enumerate() {
        let path = related(slide, "id", &targets).ok_or_else(|| missing("a slide"))?;
        let path = resolved(&main, path);
        let first = prose.0.len();
        let mut writer = Writer {
            targets: package.relations(&path)?,
            package: &mut package,
            path,
            room,
            prose: &mut prose,
        };
        writer.slide()?;
        if let Some(block) = prose.0.get_mut(first) {
            block.page_starts.push((page, 0));
        }
    }
    let mut document = prose.into_titled();
    document
        .page_starts
        .resize(slides.len(), document.text.len());
    // A deck's properties mostly keep the title of its template.
    let shown_title = document.title.take();
    let mut document = package.described(document, "docProps/core.xml")?;
    document.title = shown_title.or(document.title);
    Ok(document)
}

struct Writer<'a, 'b> {
    package: &'a mut Package<'b>,
    path: String,
    targets: HashMap<String, String>,
    room: &'a Room,
    prose: &'a mut Prose,
}

impl Writer<'_, '_> {
    fn slide(&mut self) -> Result<(), ReadError> {
        let slide = self.package.required(&self.path)?;
        let slide = parse(&slide)?;
        if matches!(attribute(slide.root_element(), "show"), Some("0" | "false")) {
            return Ok(());
        }
        let mut shapes = outermost(slide.root(), &["sp", "graphicFrame"]);
        shapes.retain(|&shape| !descendants(shape, "cNvPr").any(|it| is_set(it, "hidden")));
        shapes.sort_by_key(|&shape| !is_title(shape));
        for shape in shapes {
            match role(shape) {
                _ if name(shape) == "graphicFrame" => {
                    let shown =
                        drawing::frame(shape, self.package, &self.path, &self.targets, self.room)?;
                    self.prose.0.extend(shown.0);
                }
                _ if is_title(shape) => self
                    .prose
                    .push(Kind::Heading(1), &text(shape, false).line()),
                Some("sldNum" | "dt" | "ftr" | "hdr") => {}
                role => self
                    .prose
                    .0
                    .extend(text(shape, matches!(role, Some("body" | "obj"))).0),
            }
        }
        if let Some(notes) = self
            .targets
            .values()
            .filter(|it| it.contains("notesSlide"))
            .min()
        {
            self.package.parsed(&resolved(&self.path, notes), |root| {
                for shape in descendants(root, "sp").filter(|&it| role(it) == Some("body")) {
                    self.prose.0.extend(text(shape, false).0);
                }
            })?;
        }
        Ok(())
    }
}

/// What the slide's layout keeps this shape's place for.
fn role<'a>(shape: Node<'a, '_>) -> Option<&'a str> {
    let placeholder = descendants(child(shape, "nvSpPr")?, "ph").next()?;
    Some(attribute(placeholder, "type").unwrap_or("obj"))
}

fn is_title(shape: Node) -> bool {
    matches!(role(shape), Some("title" | "ctrTitle"))
}
