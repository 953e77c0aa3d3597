use admiralty_core::Document;

use super::read;

const MASTHEAD: &str =
    "UNITED STATES\nSECURITIES AND EXCHANGE COMMISSION\nWashington, D.C. 20549\n";

fn about(document: &Document) -> [&str; 3] {
    [&document.title, &document.issuer, &document.period].map(|it| it.as_deref().unwrap_or("-"))
}

fn covered(text: &str) -> Document {
    read("a.md", text.replace('\n', "\n\n")).unwrap()
}

#[test]
fn a_filing_is_named_by_its_registrant_form_and_period() {
    for (cover, expected) in [
        (
            "FORM 10-K\nFOR THE FISCAL YEAR ENDED JUNE 30, 2031\nCommission file number 1-234\nKESTREL TOOL CO., INC.\nKestrel Tool Co., Inc. makes saws.",
            [
                "Kestrel Tool Co., Inc. Form 10-K, fiscal year ended June 30, 2031",
                "Kestrel Tool Co., Inc.",
                "fiscal year ended June 30, 2031",
            ],
        ),
        (
            "Form 10-Q\nFor the quarterly period ended March 29, 2031 or\nCommission File No. 001-99 Hale & Hale (Exact name of Registrant as specified in its charter)",
            [
                "Hale & Hale Form 10-Q, quarterly period ended March 29, 2031",
                "Hale & Hale",
                "quarterly period ended March 29, 2031",
            ],
        ),
        (
            "FORM 8-K\nDate of Report (Date of earliest event reported): May 2, 2031\neTide Inc.\n(Exact name of registrant)\nResults for the quarter ended March 31, 2031",
            ["eTide Inc. Form 8-K, May 2, 2031", "eTide Inc.", "-"],
        ),
        (
            "FORM 20-F\nFor the fiscal year ended 31 December 2030\nDate of event requiring this shell company report\nVeld N.V.\n(Exact name of Registrant as specified in its charter)",
            [
                "Veld N.V. Form 20-F, fiscal year ended 31 December 2030",
                "Veld N.V.",
                "fiscal year ended 31 December 2030",
            ],
        ),
    ] {
        assert_eq!(about(&covered(&format!("{MASTHEAD}{cover}"))), expected);
    }
}

#[test]
fn a_report_is_named_by_its_issuer_and_year() {
    for cover in [
        "# Norvane plc\nAnnual Report 2031",
        "# Annual Report\n2031\nNorvane plc",
        "NORVANE\nAnnual Report 2031\nThis is Norvane plc.",
        "Norvane plc Annual Report 2031",
    ] {
        let expected = ["Norvane plc Annual Report 2031", "Norvane plc", "2031"];
        assert_eq!(about(&covered(cover)), expected, "{cover}");
    }
    let undated = covered("# Veld Corporation annual report");
    assert_eq!(
        about(&undated),
        ["Veld Corporation annual report", "Veld Corporation", "-"]
    );
    let interim =
        covered("Tarn Water Authority\nInterim Report\nfor the six months ended 30 June 2031");
    assert_eq!(about(&interim)[2], "six months ended 30 June 2031");
}

#[test]
fn a_release_is_told_from_a_story_about_it() {
    let headline = "Norvane Reports Second-Quarter 2031 Results";
    let release = covered(&format!(
        "Exhibit 99.1\n{headline}\nNorvane Corp. sold more."
    ));
    assert_eq!(
        about(&release),
        [headline, "Norvane Corp.", "second-quarter 2031"]
    );
    let story = covered(&format!("# {headline}\nNorvane Corp. sold more."));
    assert_eq!(about(&story), [headline, "-", "-"]);
}

#[test]
fn an_article_keeps_its_title_and_has_no_issuer() {
    for (title, text) in [
        ("What we learned from the Annual Report 2031", "Norvane plc"),
        ("How to read an annual report", "2031"),
        (
            "Form 10-K explained",
            "The Securities and Exchange Commission asks for it.",
        ),
        (
            "Tides of the Tarn",
            "Norvane plc\nData for the year ended June 30, 2031",
        ),
    ] {
        assert_eq!(
            about(&covered(&format!("# {title}\n{text}"))),
            [title, "-", "-"]
        );
    }
}

#[test]
fn the_users_title_wins() {
    let document = read(
        "a.md",
        "---\ntitle: Mine\n---\n# Norvane plc\n\nAnnual Report 2031",
    );
    assert_eq!(about(&document.unwrap()), ["Mine", "Norvane plc", "2031"]);
}

#[test]
fn a_date_long_after_the_period_gives_way_to_the_signature() {
    let published = |stated: &str, closing: &str| {
        let cover = format!(
            "{MASTHEAD}FORM 10-K\nFor the fiscal year ended June 30, 2021\nVeld Inc.\n(Exact name of registrant)\n{closing}"
        );
        let page = format!(
            "<meta name=citation_publication_date content={stated}><p>{}",
            cover.replace('\n', "<p>")
        );
        let document = read("a.html", page).unwrap();
        assert_eq!(about(&document)[1], "Veld Inc.");
        document.published.map(|day| day.to_string())
    };
    let signed = "It has caused this report to be signed on its behalf on August 9, 2021.";
    assert_eq!(published("2021-08-10", signed).unwrap(), "2021-08-10");
    assert_eq!(published("2025-01-05", signed).unwrap(), "2021-08-09");
    assert_eq!(published("2021-06-30", signed).unwrap(), "2021-08-09");
    assert_eq!(published("2025-01-05", "It makes saws."), None);
}
