use crate::{paragraphs, read};

#[test]
fn rows_keep_their_headers_however_the_file_was_saved() {
    for content in [
        "Gate,Height,Note\nNorth,\"4,5\",\nSouth,\"5,0\",\"shut\nin May\"",
        "\u{feff}Gate;Height;Note\r\n\r\nNorth;4,5;\r\n;;\r\nSouth;5,0;shut in May\r\n",
        "Gate\tHeight\tNote\t\rNorth\t4,5\rGate\tHeight\tNote\rSouth\t 5,0 \tshut in May\t\r",
        "sep=|\nGate|Height|Note\nNorth|4,5|\nSouth|5,0|shut in May\n",
    ] {
        assert_eq!(
            paragraphs(&read("a.csv", content).unwrap()),
            [
                "Gate: North; Height: 4,5.",
                "Gate: South; Height: 5,0; Note: shut in May."
            ],
            "{content}"
        );
    }
}

#[test]
fn a_title_is_not_taken_for_the_headers_nor_are_figures() {
    let titled = read("a.csv", "Gates, 2024\n\nGate,Height,Year\nNorth,4,1984\n").unwrap();
    assert_eq!(
        paragraphs(&titled),
        ["Gates 2024", "Gate: North; Height: 4; Year: 1984."]
    );
    assert_eq!(
        paragraphs(&read("a.csv", "1,2\n3,4").unwrap()),
        ["1; 2.", "3; 4."]
    );
}

#[test]
fn a_row_that_would_be_misread_is_named() {
    for (content, cause) in [
        (
            "Gate,Cost\nSouth,9\n\nNorth,1,200\n",
            "line 4 has 3 cells under 2 headers",
        ),
        ("Gate,Cost\nNorth,\"1\nSouth,2\n", "line 2 is never closed"),
        ("Gate,Cost\n", "no text"),
    ] {
        let error = read("a.csv", content).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn headers_may_be_stacked_short_or_missing() {
    for (content, first) in [
        (
            "Gate,Height,,Width,\n,1984,2024,1984,2024\nNorth,4,5,6,7",
            "Gate: North; Height, 1984: 4; Height, 2024: 5; Width, 1984: 6; Width, 2024: 7.",
        ),
        (
            "Time,Level\ns,m\n0,4.5\n1,4.6",
            "Time, s: 0; Level, m: 4.5.",
        ),
        ("Gate,Height\n,(m)\nNorth,4", "Gate: North; Height (m): 4."),
        (
            "Height,Width\nNorth,4,61\nSouth,5,70",
            "North; Height: 4; Width: 61.",
        ),
        (
            "Place,,Size,\nGate,Quay,Height,Width\nNorth,East,4,5",
            "Place, Gate: North; Quay: East; Size, Height: 4; Size, Width: 5.",
        ),
        ("North,4,61\nSouth,5,70", "North; 4; 61."),
        ("North,1984,open\nSouth,1990,shut", "North; 1984; open."),
        (
            "Gate,2023,2024\nNorth,4,5",
            "Gate: North; 2023: 4; 2024: 5.",
        ),
        (
            "Boat,Heat,Final\nTern,DNF,DNS\nGull,41,39",
            "Boat: Tern; Heat: DNF; Final: DNS.",
        ),
        ("Gate,Height\nNorth,\nSouth,5", "Gate: North."),
    ] {
        assert_eq!(paragraphs(&read("a.csv", content).unwrap())[0], first);
    }
    let split = read("a.csv", "Gate,Cost\nNorth,1,200\nSouth,2,400").unwrap_err();
    assert!(split.to_string().contains("line 2 has 3 cells"));
}
