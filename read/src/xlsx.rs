//! Excel workbooks, with each cell as Excel shows it.

use std::collections::HashMap;
use std::io::Cursor;
use std::sync::LazyLock;

use admiralty_core::Document;
use calamine::{DataRef, Reader as _, SheetType, SheetVisible, Style, Xlsx, XlsxError};
use regex::Regex;
use roxmltree::Node;
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use crate::package::Package;
use crate::prose::{Prose, unwrapped};
use crate::room::Room;
use crate::runs::Runs;
use crate::sheet::{self, Placed};
use crate::symbols::Font;
use crate::table::Cell;
use crate::xml::{attribute, child, children, name, parse};
use crate::{ReadError, pattern};

static UNCALCULATED: LazyLock<Regex> = LazyLock::new(|| pattern(r"</f>(?:<v ?/>|<v></v>)?</c>"));
static SET_APART: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"<(?:\w+:)?(?:vertAlign|strike|rFont val="(?:Symbol|Wingdings))"#));

pub(crate) fn read(bytes: &[u8], room: &Room) -> Result<Document, ReadError> {
    let mut package = Package::open(bytes, room.limit(), "Excel", "xlsx")?;
    let (mut rich, mut lacks_results) = (HashMap::new(), false);
    // calamine unpacks without a limit, so the parts are measured first.
    let is_picture = |path: &String| path.contains("/media/") && !path.ends_with(".xml");
    for path in package.paths().iter().filter(|path| !is_picture(path)) {
        let part = package.bytes(path)?.unwrap_or_default();
        let part = String::from_utf8_lossy(&part);
        lacks_results |= path.contains("/worksheets/") && UNCALCULATED.is_match(&part);
        if (path.ends_with("/sharedStrings.xml") || path.contains("/worksheets/"))
            && SET_APART.is_match(&part)
        {
            rich.extend(rich_texts(parse(&part)?.root_element()));
        }
    }
    let prose =
        sheets(bytes, &rich, room).map_err(|error| ReadError::Damaged(error.to_string()))?;
    let mut document = package.described(prose.into_document(""), "docProps/core.xml")?;
    if lacks_results {
        let cause = "some of its formulas have no saved result; open it in a spreadsheet program and save it";
        document.omissions.push(cause.to_owned());
    }
    Ok(document)
}

/// calamine runs the parts of a cell's text together, and so makes 106 of 10⁶. This gives what
/// each such text shows.
fn rich_texts(root: Node) -> HashMap<String, String> {
    let both = |string| {
        let (mut flat, mut runs) = (String::new(), Runs::default());
        for run in children(string, "r") {
            let words = child(run, "t").and_then(|it| it.text()).unwrap_or_default();
            let setting = |wanted| {
                Some(attribute(child(child(run, "rPr")?, wanted)?, "val").unwrap_or_default())
            };
            flat.push_str(words);
            if matches!(setting("strike"), None | Some("0" | "false")) {
                let font = Font::named(setting("rFont").unwrap_or_default());
                runs.push(
                    &font.shown(words),
                    setting("vertAlign") == Some("superscript"),
                );
            }
        }
        (!flat.is_empty() && flat != runs.text())
            .then(|| (unwrapped(&flat), runs.text().to_owned()))
    };
    let strings = root
        .descendants()
        .filter(|&it| matches!(name(it), "si" | "is"));
    strings.filter_map(both).collect()
}

fn sheets(bytes: &[u8], rich: &HashMap<String, String>, room: &Room) -> Result<Prose, XlsxError> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let mut options = FormatOptions::default();
    if workbook.has_1904_epoch() {
        options.date_system = DateSystem::Date1904;
    }
    let mut prose = Prose::default();
    for about in workbook.sheets_metadata().to_vec() {
        if about.visible != SheetVisible::Visible || about.typ != SheetType::WorkSheet {
            continue;
        }
        let merged = workbook.merge_cells_by_sheet_name(&about.name)?.into_iter();
        let merged = HashMap::<_, _>::from_iter(merged.map(|area| (area.start, area.end)));
        let mut reader = workbook.worksheet_cells_reader(&about.name)?;
        let mut looks = HashMap::new();
        let mut cells = Vec::new();
        while let Some((found, style)) = reader.next_cell_with_style_id()? {
            let look = looks
                .entry(style)
                .or_insert_with(|| CellStyle::of(reader.styles().get(style)));
            let text = unwrapped(&look.shown(found.get_value(), &options));
            let text = rich.get(&text).map_or(text, |shown| unwrapped(shown));
            // A string is stored once for all the cells that hold it.
            let is_copy = matches!(found.get_value(), DataRef::SharedString(_));
            if is_copy && !room.take(text.len().saturating_sub(size_of::<Placed>())) {
                return Ok(prose);
            }
            if text.is_empty() {
                continue;
            }
            let (row, column) = found.get_position();
            let (bottom, right) = merged.get(&(row, column)).copied().unwrap_or_default();
            let mut cell = Cell::new(text, look.is_bold);
            cell.more_rows = bottom.saturating_sub(row) as usize;
            cell.more_columns = right.saturating_sub(column) as usize;
            let (row, column) = (row as usize, column as usize);
            cells.push(Placed { row, column, cell });
        }
        cells.sort_by_key(|placed| (placed.row, placed.column));
        sheet::write(&about.name, &cells, &mut prose, room);
    }
    Ok(prose)
}

/// What a cell's style does to its text.
struct CellStyle {
    /// `None` for "General".
    format: Option<NumberFormat>,
    has_red: bool,
    font: Font,
    is_bold: bool,
    is_struck: bool,
}

impl CellStyle {
    fn of(style: Option<&Style>) -> Self {
        let font = style.and_then(|it| it.font.as_ref());
        let stated = style.and_then(|it| it.number_format.as_ref());
        let code = stated.map(|format| match format.format_id {
            // These follow the language of whoever opens the file.
            Some(14 | 27..=31 | 34..=36 | 50..=58) => "yyyy-mm-dd",
            Some(22) => "yyyy-mm-dd hh:mm",
            _ => &format.format_code,
        });
        let code = code.filter(|code| !code.eq_ignore_ascii_case("general") && *code != "@");
        Self {
            format: code.and_then(|code| NumberFormat::parse(code).ok()),
            has_red: code.is_some_and(|code| code.to_ascii_lowercase().contains("[red]")),
            font: Font::named(font.and_then(|it| it.name.as_deref()).unwrap_or_default()),
            is_bold: font.is_some_and(|it| it.is_bold()),
            is_struck: font.is_some_and(|it| it.strikethrough),
        }
    }

    fn shown(&self, value: &DataRef, options: &FormatOptions) -> String {
        let number = |number: f64| match &self.format {
            Some(format) => {
                let shown = format.format(number, options);
                // Some formats show a loss only by its colour.
                let lacks_sign =
                    self.has_red && number < 0.0 && !shown.contains(['-', '−', '(', '▲', '△']);
                if lacks_sign {
                    format!("-{}", shown.trim())
                } else {
                    shown
                }
            }
            // Excel keeps 15 digits, so 0.1 + 0.2 shows as 0.3.
            None => format!("{number:.14e}")
                .parse()
                .unwrap_or(number)
                .to_string(),
        };
        match value {
            _ if self.is_struck => String::new(),
            DataRef::Empty => String::new(),
            DataRef::Int(whole) => number(*whole as f64),
            DataRef::Float(float) => number(*float),
            DataRef::DateTime(date) if self.format.is_none() => {
                ssfmt::format(date.as_f64(), "yyyy-mm-dd", options).unwrap_or_default()
            }
            DataRef::DateTime(date) => number(date.as_f64()),
            DataRef::SharedString(text) => self.font.shown(text),
            DataRef::String(text) => self.font.shown(text),
            DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
            DataRef::Bool(truth) => truth.to_string().to_uppercase(),
            DataRef::Error(error) => error.to_string(),
        }
    }
}
