//! The shapes, tables, charts and diagrams that PowerPoint and Word draw alike.

use std::collections::{BTreeMap, HashMap};

use roxmltree::Node;

use crate::numbering::{Counter, Level, Levels, MOST_LEVELS, Numerals};
use crate::package::{Package, resolved};
use crate::prose::{Kind, Prose};
use crate::room::Room;
use crate::runs::Runs;
use crate::symbols::Font;
use crate::table::{Cell, MOST_COLUMNS};
use crate::xml::{attribute, child, children, descendants, name, number, outermost, texts};
use crate::{ReadError, omml};

/// The table, chart or diagram in a frame of the part at `path`, whose relationships are `targets`.
pub(crate) fn frame(
    frame: Node,
    package: &mut Package,
    path: &str,
    targets: &HashMap<String, String>,
    room: &Room,
) -> Result<Prose, ReadError> {
    let mut prose = Prose::default();
    let Some(data) = descendants(frame, "graphicData").next() else {
        return Ok(prose);
    };
    if let Some(table) = child(data, "tbl") {
        prose.push_table(None, &rows(table), room);
    }
    let part = |element, key| {
        Some(resolved(
            path,
            related(child(data, element)?, key, targets)?,
        ))
    };
    if let Some(chart) = part("chart", "id") {
        package.parsed(&chart, |root| write_chart(root, &mut prose, room))?;
    }
    if let Some(diagram) = part("relIds", "dm") {
        package.parsed(&diagram, |root| prose.0.extend(text(root, true).0))?;
    }
    Ok(prose)
}

/// Where the relationship leads that an element names. A slide has a plain `id` as well.
pub(crate) fn related<'a>(
    node: Node,
    key: &str,
    targets: &'a HashMap<String, String>,
) -> Option<&'a String> {
    let mut ids = node
        .attributes()
        .filter(|it| it.name() == key && it.namespace().is_some());
    targets.get(ids.next()?.value())
}

pub(crate) fn is_set(node: Node, switch: &str) -> bool {
    matches!(attribute(node, switch), Some("1" | "true"))
}

pub(crate) fn text(shape: Node, has_bullets: bool) -> Prose {
    let (mut prose, mut counter, mut levels) =
        (Prose::default(), Counter::default(), Levels::default());
    for paragraph in outermost(shape, &["p"]) {
        let runs = runs(paragraph);
        if runs.text().trim().is_empty() {
            continue;
        }
        let settings = child(paragraph, "pPr");
        let stated = |wanted| child(settings?, wanted);
        let depth = settings
            .and_then(|it| number(it, "lvl"))
            .unwrap_or(0)
            .min(MOST_LEVELS - 1);
        let level = stated("buAutoNum")
            .map(|it| numbered(it, depth))
            .unwrap_or_default();
        // The count starts again wherever the way of counting changes.
        let is_same =
            levels[depth].template == level.template && levels[depth].start == level.start;
        let restart = (!is_same).then_some(level.start);
        levels[depth] = level;
        let number = counter.next(&levels, depth, restart);
        let is_item = !number.is_empty()
            || stated("buChar").is_some()
            || has_bullets && stated("buNone").is_none();
        prose.push_item(Kind::Paragraph, runs.text(), is_item.then_some(&number));
    }
    prose
}

/// A scheme has a name like `alphaLcParenR`.
fn numbered(scheme: Node, depth: usize) -> Level {
    let kind = attribute(scheme, "type").unwrap_or_default();
    let count = format!("%{}", depth + 1);
    Level {
        numerals: match kind.get(..7) {
            Some("alphaLc") => Numerals::LowerLetters,
            Some("alphaUc") => Numerals::UpperLetters,
            Some("romanLc") => Numerals::LowerRoman,
            Some("romanUc") => Numerals::UpperRoman,
            _ => Numerals::Decimal,
        },
        start: number(scheme, "startAt").unwrap_or(1),
        template: match kind {
            _ if kind.ends_with("ParenBoth") => format!("({count})"),
            _ if kind.ends_with("ParenR") => count + ")",
            _ => count + ".",
        },
        is_legal: false,
    }
}

fn runs(paragraph: Node) -> Runs {
    let is_struck = |run: Node| {
        children(run, "rPr")
            .any(|it| attribute(it, "strike").is_some_and(|line| line != "noStrike"))
    };
    let mut runs = Runs::default();
    for run in outermost(paragraph, &["r", "fld", "br", "oMath"]) {
        let settings = child(run, "rPr");
        let font = |script| {
            let stated = settings.and_then(|it| attribute(child(it, script)?, "typeface"));
            Font::named(stated.unwrap_or_default())
        };
        match name(run) {
            "br" => runs.push("\n", false),
            "oMath" => runs.formula(&omml::text(run, &is_struck)),
            _ if is_struck(run) => {}
            _ => {
                let words = child(run, "t").and_then(|it| it.text()).unwrap_or_default();
                let words = font("latin").shown(&font("sym").shown_for_private(words));
                let height = settings.and_then(|it| attribute(it, "baseline"));
                runs.push(&words, height.is_some_and(|it| !it.starts_with(['-', '0'])));
            }
        }
    }
    runs
}

fn rows(table: Node) -> Vec<Vec<Cell>> {
    let has_headers = child(table, "tblPr").is_some_and(|it| is_set(it, "firstRow"));
    let rows = children(table, "tr").enumerate().map(|(at, row)| {
        let cells =
            children(row, "tc").filter(|&it| !is_set(it, "hMerge") && !is_set(it, "vMerge"));
        Vec::from_iter(cells.map(|cell| {
            let more = |span| number::<usize>(cell, span).unwrap_or(1).saturating_sub(1);
            Cell {
                text: text(cell, false).line(),
                stands_out: has_headers && at == 0,
                more_columns: more("gridSpan").min(MOST_COLUMNS),
                more_rows: more("rowSpan"),
            }
        }))
    });
    rows.collect()
}

/// The figures behind a chart, as a table with a row for each category of each series.
fn write_chart(root: Node, prose: &mut Prose, room: &Room) {
    let title = child(root, "chart").and_then(|it| child(it, "title"));
    let title = title
        .map(|it| text(it, false).line())
        .filter(|it| !it.is_empty());
    prose.push(Kind::Paragraph, title.as_deref().unwrap_or_default());
    for series in descendants(root, "ser") {
        let name = child(series, "tx").and_then(|it| texts(it, "v").next());
        let header = Cell::new(name.unwrap_or_else(|| "Value".to_owned()), true);
        let mut rows = vec![vec![Cell::default(), header]];
        let mut categories = points(child(series, "cat").or(child(series, "xVal")));
        for (place, value) in points(child(series, "val").or(child(series, "yVal"))) {
            let category = categories.remove(&place).unwrap_or_default();
            rows.push(vec![Cell::new(category, false), Cell::new(value, false)]);
        }
        prose.push_table(title.clone(), &rows, room);
    }
}

/// A series' categories or values by their places, in their number format.
fn points(data: Option<Node>) -> BTreeMap<usize, String> {
    let format = data.and_then(|it| texts(it, "formatCode").next());
    let format = format.filter(|it| it != "General");
    let mut points = BTreeMap::new();
    for point in data.iter().flat_map(|&it| descendants(it, "pt")) {
        if let Some((place, value)) = number(point, "idx").zip(texts(point, "v").next()) {
            let shown = format
                .as_ref()
                .and_then(|code| ssfmt::format_default(value.parse().ok()?, code).ok());
            points.entry(place).or_insert(shown.unwrap_or(value));
        }
    }
    points
}
