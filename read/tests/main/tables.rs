use admiralty_core::{Document, Limits};

use crate::{docx, office, paragraphs, read, read_with};

/// A Markdown table of rows whose cells are parted by bars.
fn table(rows: &[&str]) -> Document {
    let mut lines = Vec::from_iter(rows.iter().map(|row| format!("|{row}|")));
    lines.insert(1, "|-".repeat(rows[0].split('|').count()) + "|");
    read("a.md", lines.join("\n")).unwrap()
}

#[test]
fn headers_that_lost_their_merges_land_over_their_figures() {
    for (rows, headers) in [
        (
            &[
                " | |Year to June 30,| ",
                " |2024|2023|2022",
                " | |(in millions)| ",
                "Dues|1|2|3",
            ][..],
            "|Year to June 30, 2024 (in millions)|Year to June 30, 2023 (in millions)|Year to June 30, 2022 (in millions)",
        ),
        (
            &[" |2024|2023| | ", "Quay|Dues|%|Dues|%", "East|1|2|3|4"],
            "Quay|2024, Dues|2024, %|2023, Dues|2023, %",
        ),
        (
            &[" | | |Change| ", " |2024|2023|Sum|Share", "Dues|1|2|3|4"],
            "|2024|2023|Change, Sum|Change, Share",
        ),
        (
            &[" | |2024|2023", " |Note|£000|£000", "Dues|4|2|3"],
            "|Note|2024, £000|2023, £000",
        ),
        (
            &[" |2024| |2023| ", "Dues|$|10|$|12", "Fines| |3| |4"],
            "|2024|2023",
        ),
        (
            &[" |Tern|Gull", "Built|1984|1990", "Length|12|14"],
            "|Tern|Gull",
        ),
        (
            &["Dues|Unnamed: 1|Unnamed: 2", "NaN|2024|2023", "East|1|2"],
            "|2024|2023",
        ),
        (
            &[" |2024|2023", "Dues|£m|£m", "East|1|2"],
            "Dues|2024, £m|2023, £m",
        ),
        (&["Dues| ", "Quay|2024", "East|$1", "West|$2"], "Quay|2024"),
        (&["Dues|$1,200|$900", "Fines|30|40"], "||"),
    ] {
        assert_eq!(table(rows).structure.tables[0].headers.join("|"), headers);
    }
}

#[test]
fn new_headers_may_come_in_mid_table_but_a_count_is_none() {
    let document = table(&[
        " |2024| ",
        " |Boats|Dues",
        "East|1|2",
        " |2023| ",
        "East|3|4",
        " |1850|1900",
        "West|5|6",
    ]);
    assert_eq!(
        paragraphs(&document)[..3],
        [
            "East; 2024, Boats: 1; 2024, Dues: 2.",
            "East; 2023, Boats: 3; 2023, Dues: 4.",
            "2023, Boats: 1850; 2023, Dues: 1900."
        ]
    );
}

#[test]
fn a_label_groups_the_rows_down_to_their_total() {
    let document = table(&[
        " |2024",
        "Boats:| ",
        "Tugs|1",
        "Total boats|1",
        "Cranes|2",
        "Sheds| ",
        "Cold|3",
        "Total assets|6",
    ]);
    assert_eq!(paragraphs(&document)[0], "Boats:");
    let rows = &document.structure.tables[0].rows;
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| row.group.as_deref())),
        [Some("Boats"), Some("Boats"), None, Some("Sheds"), None]
    );
    let cells = rows[0]
        .cells
        .iter()
        .map(|it| (it.column, &document.text[it.bytes.clone()]));
    assert_eq!(Vec::from_iter(cells), [(0, "Tugs"), (1, "1")]);
}

#[test]
fn what_a_table_repeats_keeps_to_the_limit_in_every_format() {
    let mut limits = Limits::default();
    limits.file_bytes = 150_000;
    let (long, rows) = ("Height ".repeat(25), 1_000);
    let word = |text| {
        format!("<tr><tc><p><r><t>{text}</t></r></p></tc><tc><p><r><t>{text}</t></r></p></tc></tr>")
    };
    let repeated = r#"<table name="A"><table-row number-rows-repeated="999999999"><table-cell number-columns-repeated="9"><p>1</p></table-cell></table-row></table>"#;
    for (name, content) in [
        (
            "a.csv",
            format!("Gate,{long}\n{}", "a,1\n".repeat(rows)).into_bytes(),
        ),
        (
            "a.md",
            format!("|Gate|{long}|\n|-|-|\n{}", "|a|1|\n".repeat(rows)).into_bytes(),
        ),
        (
            "a.html",
            format!(
                "<table><tr><th>Gate<th>{long}{}",
                "<tr><td>a<td>1".repeat(rows)
            )
            .into_bytes(),
        ),
        (
            "a.rst",
            format!(
                ".. csv-table::\n   :header: Gate,{long}\n\n{}",
                "   a,1\n".repeat(rows)
            )
            .into_bytes(),
        ),
        (
            "a.docx",
            docx::of(
                &format!("<tbl>{}{}</tbl>", word(&*long), word("1").repeat(rows)),
                &[],
            ),
        ),
        (
            "a.ods",
            crate::zipped(&office::open_document("", "spreadsheet", repeated)),
        ),
    ] {
        let error = read_with(&limits, name, content, None).unwrap_err();
        assert!(
            error.to_string().contains("headers on every row"),
            "{name}: {error}"
        );
    }
}

#[test]
fn words_among_figures_are_no_new_headers() {
    let document = table(&["Quay|Boats|Tugs", "East|1|2", " |none|none", "West|3|4"]);
    assert_eq!(paragraphs(&document)[2], "Quay: West; Boats: 3; Tugs: 4.");
}
