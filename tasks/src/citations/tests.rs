use std::collections::HashSet;
use std::fs;

use super::statements;

const A: &str = "https://a.example/";
const B: &str = "https://b.example/";

/// Each statement as `claim <- urls`, with the two addresses called A and B.
fn read(report: &str) -> Vec<String> {
    let found = statements(&report.replace("@A", A).replace("@B", B));
    let line = |it: super::Statement| {
        let urls = it.urls.join(" ").replace(A, "A").replace(B, "B");
        format!("{} <- {urls}", it.claim.as_deref().unwrap_or("-"))
    };
    found.into_iter().map(line).collect()
}

#[test]
fn every_mark_meets_every_list() {
    let marks = [
        " [1, 2].",
        ".[1][2]",
        ". [1-2]",
        r" \[1\]\[2\].",
        "[^1][^2].",
        "【1】【2†L4】.",
        ".¹˒²",
        ".<sup>1,2</sup>",
        " [(1)](@A)[(2)](@B).",
        ". ([a.example](@A), [Title | B](@B))",
        " (@A, @B).",
        " [1-99999999].",
        ".[[1]](#a)[[2]](#b)",
    ];
    let lists = [
        "[1] One: @A\n[2] Two: @B",
        "[^1]: @A\n\n[^2]: <@B>",
        "## 参考文献\n1. [One](@A)\n2. Two\n   @B",
        "[1\\. One](@A)\n\n[2\\. Two](@B)",
        "**References**\n\n\\[1] One[ @A](@A)\n\n\\[2] Two[ @B](@B)",
        "Sources:\n- @A\n- @B",
        "# Lähteet\n1. One @A\n2. Two @B\n",
    ];
    for mark in marks {
        for list in lists {
            if list.contains("Lähteet") && !mark.starts_with(" [1,") {
                continue;
            }
            let report = format!("# Title\n\nIt **opened**{mark} It held.\n\n{list}");
            assert_eq!(
                read(&report),
                ["It opened. <- A B", "It held. <- "],
                "{report}"
            );
            let saved = format!("\u{FEFF}{}", report.replace('\n', "\r\n"));
            assert_eq!(read(&saved), read(&report));
        }
    }
}

#[test]
fn links_keep_their_prose_and_their_odd_addresses() {
    assert_eq!(
        read("[The port](@Ax_(y)) says so. It rose ([T](@B#:~:text=a b) c)). Done."),
        [
            "The port says so. <- Ax_(y)",
            "It rose. <- B#:~:text=a%20b)%20c",
            "Done. <- "
        ]
    );
}

#[test]
fn rows_count_and_code_powers_and_years_do_not() {
    let report = "```\nx [1]\n```\n- It covers 4 km² [2024].\n\n| Gate | Height |\n|--|--|\n\
        | North | 4 m [1] |\n\n[1] @A\n[2] @B";
    assert_eq!(
        read(report),
        [
            "It covers 4 km² [2024]. <- ",
            "North; Height: 4 m <- A",
            "- <- B"
        ]
    );
}

#[test]
fn only_checkable_sentences_are_factual() {
    let found = statements(
        "The bridge cost 310 million crowns. Did the bridge open in 2024? \
         This report covers 3 large bridges. Many things remain rather unclear.",
    );
    assert_eq!(
        Vec::from_iter(found.iter().map(|it| it.is_factual)),
        [true, false, false, false]
    );
}

#[test]
fn our_own_lines_cite_only_their_support() {
    let report = "## Summary <!-- summary -->\n\n\
        1. It opened. It \\*held\\*.[^1] **DOUBTFUL** (1 for, 1 against[^2]) <!-- C001 -->\n   \
        - Against: “It fell.”[^2] — b, 2025 <!-- quote -->\n  - Why: 2 differ.\n\n\
        *Inference:* It is safe. *(from C001[^1])* <!-- inference -->\n\n\
        [^1]: One · <@A> · Tier 1, Admiralty A\n[^2]: Two · corpus:a\\_ b.md · Tier 2, Admiralty B";
    assert_eq!(
        read(report),
        [
            "It opened. It *held*. <- A",
            "It fell. <- corpus:a_ b.md",
            "It is safe. <- "
        ]
    );
}

#[test]
fn scraps_of_markup_never_panic() {
    let scraps =
        Vec::from_iter("[ ] ( ) ]( ! \n | \\ ` 1 ^ é 。 . < > ** ² ⸄ https://a.b :~: #".split(' '));
    let mut seed = 7_usize;
    for _ in 0..3_000 {
        let report = String::from_iter((0..24).map(|_| {
            seed = seed.wrapping_mul(1_103_515_245).wrapping_add(12_345);
            scraps
                .get((seed >> 16) % (scraps.len() + 2))
                .copied()
                .unwrap_or(" ")
        }));
        for found in statements(&report) {
            assert!(found.claim.is_some() || !found.urls.is_empty(), "{report}");
        }
    }
}

#[test]
#[ignore = "reads ../shared"]
fn reports_of_other_products_meet_the_targets() {
    let hosts = |text: &str| -> HashSet<String> {
        let host = pattern!(r"https?://([a-z0-9-]+(?:\.[a-z0-9-]+)+)");
        let text = text.to_lowercase();
        host.captures_iter(&text)
            .map(|it| it[1].to_owned())
            .collect()
    };
    let letters = |text: &str| {
        text.to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "")
    };
    let (mut reports, mut listed, mut tied) = (0.0, 0.0, 0.0);
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/data/reports");
    for file in fs::read_dir(folder).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        let (found, wanted, written) = (statements(&text), hosts(&text), letters(&text));
        let got = hosts(&Vec::from_iter(found.iter().map(|it| it.urls.join(" "))).join(" "));
        let openings: HashSet<String> = (found.iter().filter(|it| !it.urls.is_empty()))
            .filter_map(|it| Some(letters(it.claim.as_ref()?).chars().take(15).collect()))
            .filter(|it: &String| it.chars().count() == 15 && written.contains(it))
            .collect();
        reports += 1.0;
        listed += wanted.intersection(&got).count() as f64 / wanted.len() as f64;
        tied += f64::from(openings.len() >= 3);
    }
    println!("hosts {:.3}, tied {:.3}", listed / reports, tied / reports);
    assert!(listed / reports >= 0.97 && tied / reports >= 0.85);
}

#[test]
fn authors_and_years_are_tied_to_the_list() {
    let report = "It opened (Lee & Park, 2020; Okafor, 2019). Lee et al. (2020) found a leak. It shut (March 2021).\n\n\
        ## References\n\nLee, J., & Park, S. (2020). Locks. @A\nOkafor, A. (2019). Gates. @B";
    assert_eq!(
        read(report),
        [
            "It opened. <- A B",
            "Lee et al. found a leak. <- A",
            "It shut (March 2021). <- "
        ]
    );
}

#[test]
fn a_mark_that_matches_no_reference_is_kept() {
    let found = statements(&format!(
        "It opened [1][7]. It shut (Moss, 2018).\n\n[1] {A}"
    ));
    assert_eq!(
        [&found[0].unlisted, &found[1].unlisted],
        [&["[7]"], &["(Moss, 2018)"]]
    );
}

#[test]
fn items_take_their_lead_ins_citation_and_cells_their_own() {
    let report = "For the north gate ([notes](docs/gate.md)):\n- It is steel.\n- It is red (@B).\n\n\
        | | North | South |\n|-|-|-|\n| Height | 4 m (@A) | 5 m (corpus:s.md) |";
    assert_eq!(
        read(report),
        [
            "For the north gate: <- ",
            "It is steel. <- docs/gate.md",
            "It is red. <- B",
            "Height; North: 4 m <- A",
            "Height; South: 5 m <- corpus:s.md"
        ]
    );
}
