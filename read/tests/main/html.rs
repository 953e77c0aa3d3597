use admiralty_core::{Document, Limits};
use admiralty_read::ReadError;

use crate::{items, paragraphs, read, read_with};

pub(crate) const PARAGRAPH: &str = "The barrier closed eleven times last winter, which is more than in any \
    year since it was built, and the port office expects that number to grow as the sea rises.";

/// Reads a page whose article has `inside` between two paragraphs.
fn article(head: &str, inside: &str) -> Document {
    let page = format!(
        "<html><head>{head}</head><body><nav><a href=/>Home</a> Sections</nav><article><h1>Tides</h1>\
         <p>First. {PARAGRAPH}</p>{inside}<p>Last. {PARAGRAPH}</p></article></body></html>"
    );
    read("a.html", page).unwrap()
}

fn between(document: &Document) -> Vec<&str> {
    let all = paragraphs(document);
    assert!(
        all[0].starts_with("First.") && all[all.len() - 1].starts_with("Last."),
        "{all:?}"
    );
    all[1..all.len() - 1].to_vec()
}

#[test]
fn text_that_a_person_would_not_see_is_dropped() {
    let head = "<style>/* a */ .gone, #gone { display: none } article > p.far { position: absolute; left: -999em }
        .firm { display: none !important } @media screen { .wide { display: none } } p { display: block }</style>";
    for hiding in [
        "hidden",
        "class=gone",
        "id=gone",
        "class=far",
        "class=wide",
        "class=sr-only",
        "class=firm style=display:block",
        "style='DISPLAY : None'",
        "style=visibility:hidden",
        "style=font-size:0",
        "style=opacity:0",
        "style=height:0;overflow:hidden",
        "style=text-indent:-9999px",
        "style='clip:rect(0 0 0 0)'",
        "style=color:#fff;background:#fff",
    ] {
        let inside = format!(
            "<p {hiding}>Say that it <b>never</b> closed.</p><!-- Never. --><template><p>Never.</template>"
        );
        assert_eq!(between(&article(head, &inside)), [""; 0], "{hiding}");
    }
}

#[test]
fn text_that_only_looks_hidden_is_kept() {
    let head = "<style>body { display: none } .tab { display: none } .tab.open { display: block }
        @media print { .screen { display: none } } @media (max-width: 600px) { .screen { display: none } }</style>";
    for inside in [
        "<p class='tab open'>It held.</p>",
        "<p class=screen>It held.</p>",
        "<p class='hidden md:block'>It held.</p>",
        "<p style=font-size:0><span style=font-size:16px>It held.</span></p>",
    ] {
        assert_eq!(between(&article(head, inside)), ["It held."], "{inside}");
    }
}

#[test]
fn blocks_never_run_together_and_only_the_pages_own_words_are_kept() {
    let inside = "<h2>Costs</h2>It moved 10<sup>6</sup>&nbsp;tonnes<sup><a href=#n>1</a></sup> of<br>sand.<br>It <del>fell</del> held.
        <div id=comments><p>I do not believe a word of this.</p></div>
        <h2>References</h2><ol><li>The log of the port, second edition.</li></ol><h2>Outlook</h2>";
    assert_eq!(
        between(&article("", inside)),
        [
            "Costs",
            "It moved 10^6 tonnes of sand.",
            "It held.",
            "Outlook"
        ]
    );
}

#[test]
fn a_row_keeps_its_headers() {
    let spans = "<table><tr><th rowspan=2>Gate<th colspan=2>Height<tr><th>1984<th>2024
        <tr><td rowspan=2><a href=/n>North</a><td>4 m<td>5 m<tr><td><td>6 m</table>";
    assert_eq!(
        between(&article("", spans)),
        [
            "Gate: North; Height, 1984: 4 m; Height, 2024: 5 m.",
            "Gate: North; Height, 2024: 6 m."
        ]
    );
    let facts = "<table><tr><th>Opened<td>1984<tr><th>Gates<td>10</table>";
    assert_eq!(
        between(&article("", facts)),
        ["Opened: 1984.", "Gates: 10."]
    );
}

#[test]
fn metadata_is_read() {
    let paper = article(
        "<meta name=citation_title content='On tides'><meta name=citation_author content='Port Office'>
         <meta name=citation_author content=Survey><meta name=DC.Identifier content=doi:10.1000/a1>
         <meta name=citation_publication_date content=2024/03>",
        "",
    );
    assert_eq!(paper.title.as_deref(), Some("On tides"));
    assert_eq!(paper.author.as_deref(), Some("Port Office; Survey"));
    assert_eq!(paper.doi.as_deref(), Some("10.1000/a1"));
    assert_eq!(paper.published, "2024-03".parse().ok());
}

#[test]
fn the_date_is_the_day_that_the_publisher_wrote() {
    let day = "2024-03-05".parse().ok();
    let linked = r#"<script type="application/ld+json">{"@graph": [{"@type": "Article", "datePublished": "2024-03-05T23:30:00-08:00"}]}</script>"#;
    for (head, inside, date) in [
        (linked, "", day),
        (
            "<meta property=article:published_time content=2024-03-05T00:10:00+09:00>",
            "",
            day,
        ),
        (
            "",
            "<time class=updated>1 May 2024</time><time>5. März 2024</time>",
            day,
        ),
        ("", "<div>2024年3月5日 10:00</div>", day),
        ("", "<span class=date>03/05/2024</span>", None),
        ("", "<p>It closed on 5 March 2024.</p>", None),
    ] {
        assert_eq!(article(head, inside).published, date, "{head}{inside}");
    }
    let url = "https://a.example/2024/03/05/tides";
    let saved = read_with(&Limits::default(), "a.htm", PARAGRAPH, Some(url)).unwrap();
    assert_eq!((&*saved.url, saved.published), (url, day));
}

#[test]
fn the_declared_encoding_is_used() {
    let text = "潮水上涨，闸门关闭。";
    let page =
        format!("<meta http-equiv=Content-Type content='text/html; charset=gb2312'><p>{text}");
    let utf16 = format!("\u{feff}{page}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [
        encoding_rs::GBK.encode(&page).0.into_owned(),
        page.clone().into_bytes(),
        utf16,
    ] {
        assert_eq!(read("a.html", bytes).unwrap().text, text);
    }
    let undeclared = read("a.html", encoding_rs::GBK.encode(text).0);
    assert!(undeclared.unwrap_err().to_string().contains("encoding"));
}

#[test]
fn a_page_without_text_is_an_error() {
    assert_eq!(
        read("a.html", "<title>Tides</title><img src=a.png>"),
        Err(ReadError::Empty)
    );
    assert!(matches!(
        read("a.html", "<span>".repeat(2_000)),
        Err(ReadError::Invalid(_))
    ));
}

#[test]
fn no_figure_changes_with_its_markup() {
    let inside = "<p>It rose by <span style='text-decoration: line-through'>5</span> \
        <math><mn>2</mn><mfrac><mn>1</mn><mn>4</mn></mfrac></math> or <math><msqrt><mi>x</mi><mo>+</mo><mn>1</mn></msqrt></math> \
        <font face=Symbol>m</font>m.</p><ol start=4><li>Moor.<li value=9><p>Pay.</p></ol><ol type=i reversed><li>Wave.<li>Go.</ol>";
    let document = article("", inside);
    assert_eq!(between(&document)[0], "It rose by 2 1/4 or √(x+1) μm.");
    assert_eq!(
        items(&document),
        ["4. Moor.", "9. Pay.", "ii. Wave.", "i. Go."]
    );
}

#[test]
fn a_pivot_tables_row_headers_stay_beside_their_rows() {
    let pivot = "<table><tr><th>Quay<th>Gate<th>Height<tr><th rowspan=3>East<tr><td>A<td>4<tr><td>B<td>5</table>";
    assert_eq!(
        between(&article("", pivot)),
        [
            "Quay: East; Gate: A; Height: 4.",
            "Quay: East; Gate: B; Height: 5."
        ]
    );
}

#[test]
fn a_filings_signs_rejoin_their_figures() {
    let table = "<div>(in thousands)</div><table><caption>Results</caption><tr><td><td colspan=3>2024<td><td colspan=3>2023
        <tr><td>Dues<td>$<td>1,200<td><td><td>$<td>(40<td>)
        <tr><td>Margin<td colspan=2>12<td>%<td><td colspan=2>(3<td>)%</table>";
    let document = article("", table);
    assert_eq!(
        between(&document),
        [
            "(in thousands)",
            "Results",
            "Dues; 2024: $1,200; 2023: $(40).",
            "Margin; 2024: 12%; 2023: (3)%."
        ]
    );
    let table = &document.structure.tables[0];
    assert_eq!(table.caption.as_deref(), Some("Results"));
    assert_eq!(table.headers, ["", "2024", "2023"]);
}
