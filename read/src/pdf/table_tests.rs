//! Tables, each drawn from a picture of it.

use admiralty_core::Document;

use super::tests::read_pages;

/// Draws a picture in Courier. Runs of `-` and each `|` become rules, a `+` joins them, and a line
/// that starts with `*` is bold. A line of nothing but rules takes little height.
fn drawn(picture: &str) -> String {
    let (mut page, mut top) = (String::new(), 640);
    let x = |column: usize| 20 + 6 * column;
    for line in picture.lines().skip(1) {
        let is_rule = line.contains("--") && !line.contains(char::is_alphanumeric);
        let (font, height) = (
            if line.starts_with('*') { "B" } else { "R" },
            if is_rule { 2 } else { 12 },
        );
        for (column, _) in line.match_indices(['|', '+']) {
            page += &format!("{0} {top} m {0} {1} l S ", x(column) + 3, top - height);
        }
        for rule in pattern!(r"[-+]{3,}").find_iter(line).filter(|_| is_rule) {
            page += &format!(
                "{} {2} m {} {2} l S ",
                x(rule.start()) + 3,
                x(rule.end()) - 3,
                top - 1
            );
        }
        for words in pattern!(r"[^ |*]+(?: [^ |*]+)*")
            .find_iter(line)
            .filter(|_| !is_rule)
        {
            let shown = words.as_str().replace('(', "\\(").replace(')', "\\)");
            page += &format!(
                "BT /{font} 10 Tf {} {} Td ({shown}) Tj ET ",
                x(words.start()),
                top - 9
            );
        }
        top -= height;
    }
    page
}

fn read(pictures: &[&str]) -> Document {
    let pages = Vec::from_iter(pictures.iter().map(|picture| drawn(picture)));
    read_pages(&Vec::from_iter(pages.iter().map(String::as_str))).unwrap()
}

/// Each row of each table, after its group if it has one.
fn rows_of(document: &Document) -> Vec<String> {
    let rows = document
        .structure
        .tables
        .iter()
        .flat_map(|table| &table.rows);
    rows.map(|row| {
        let group = row.group.as_ref().map(|group| format!("[{group}] "));
        group.unwrap_or_default() + &document.text[row.bytes.clone()]
    })
    .collect()
}

fn rows(picture: &str) -> Vec<String> {
    rows_of(&read(&[picture]))
}

fn headers(picture: &str) -> Vec<String> {
    read(&[picture]).structure.tables.remove(0).headers
}

#[test]
fn a_statement_keeps_its_signs_groups_and_wrapped_labels() {
    let document = read(&["
  (In thousands)                             2041         2040
  Income:
    Fares ..........................   $    9,310   $    8,002
    Rent of berths to the owners of
      private boats                           415           --
    Total income                            9,725        8,002
  Fuel                                     (1,240 )       (990 )
  Margin                                     12.5 %       (0.4 )%"]);
    assert_eq!(
        rows_of(&document),
        [
            "[Income] (In thousands): Fares; 2041: $9,310; 2040: $8,002.",
            "[Income] (In thousands): Rent of berths to the owners of private boats; 2041: 415; 2040: --.",
            "[Income] (In thousands): Total income; 2041: 9,725; 2040: 8,002.",
            "(In thousands): Fuel; 2041: (1,240); 2040: (990).",
            "(In thousands): Margin; 2041: 12.5%; 2040: (0.4)%.",
        ]
    );
    assert!(document.text.starts_with("Income:\n\n"));
}

#[test]
fn stacked_headers_are_joined_over_their_own_columns() {
    let two_periods = "
                  Three Months Ended      Nine Months Ended
                        May 31,                May 31,
                    2041       2040        2041       2040
  Fares              310        290         905        850
  Fuel                41         38         120        117";
    assert_eq!(
        headers(two_periods)[1..],
        [
            "Three Months Ended May 31, 2041",
            "Three Months Ended May 31, 2040",
            "Nine Months Ended May 31, 2041",
            "Nine Months Ended May 31, 2040"
        ]
    );
    let underlined = "
                              Boats                 Net
                   ---------------------------
  Port             Small     Medium      Large      change
  Orsk                12          7          1           3
  Velm                 9          4          2           1";
    assert_eq!(
        headers(underlined),
        [
            "Port",
            "Boats Small",
            "Boats Medium",
            "Boats Large",
            "Net change"
        ]
    );
    let date_over_labels = "
  Years ended March 31,        2041       2040
  Fares                         310        290
  Fuel                           41         38";
    assert_eq!(
        headers(date_over_labels),
        [
            "",
            "Years ended March 31, 2041",
            "Years ended March 31, 2040"
        ]
    );
}

#[test]
fn a_new_period_in_the_middle_of_a_table_replaces_the_old() {
    let picture = "
                          2041
                 Cost     Gain    Value
  Bonds            50        4       54
  Shares           20        1       21
                          2040
  Bonds            45        2       47
  Shares           18                18";
    assert_eq!(rows(picture)[3], "Shares; 2040 Cost: 18; 2040 Value: 18.");
}

#[test]
fn a_year_or_a_parent_row_tells_rows_of_one_name_apart() {
    let by_year = "
*                    Ferries     Tugs
* 2041
  Total income            90       14
  Profit                  11        2
* 2040
  Total income            80       12";
    assert_eq!(
        rows(by_year)[1..],
        [
            "[2041] Profit; Ferries: 11; Tugs: 2.",
            "[2040] Total income; Ferries: 80; Tugs: 12."
        ]
    );
    let by_parent = "
                 Fares
  Ferries           90
    Abroad          30
  Tugs              14
    Abroad           5";
    assert_eq!(
        rows(by_parent)[2..],
        ["Tugs; Fares: 14.", "[Tugs] Abroad; Fares: 5."]
    );
}

#[test]
fn a_first_row_that_nothing_sets_apart_is_no_header() {
    let words = "
  +----------+--------+--------+
  | Torn net | Often  | Cheap  |
  +----------+--------+--------+
  | Bent     | Seldom | Dear   |
  | rudder   |        |        |
  +----------+--------+--------+";
    assert_eq!(
        rows(words),
        ["Torn net; Often; Cheap.", "Bent rudder; Seldom; Dear."]
    );
    let names_and_values = "
  Ship        Grey Heron
  Built       1988
  Crew        14
  Berths      220
  Cabins      60";
    assert_eq!(
        rows(names_and_values)[..2],
        ["Ship; Grey Heron.", "Built; 1988."]
    );
}

#[test]
fn merged_cells_are_said_in_each_row_and_column() {
    let picture = "
  +-------+------+---------------+
  | Coast | Port |     Calls     |
  |       |      +-------+-------+
  |       |      | Day   | Night |
  +-------+------+-------+-------+
  | Ferries                      |
  +-------+------+-------+-------+
  | East  | Orsk | 12    | 3     |
  |       +------+-------+-------+
  |       | Velm | closed        |
  +-------+------+-------+-------+
  | West  | Tarn | 8     | 1     |
  +-------+------+-------+-------+";
    let picture = picture.replace("\n  | Coast", "\n* | Coast");
    assert_eq!(
        rows(&picture)[..2],
        [
            "[Ferries] Coast: East; Port: Orsk; Calls Day: 12; Calls Night: 3.",
            "[Ferries] Coast: East; Port: Velm; Calls Day: closed; Calls Night: closed."
        ]
    );
    let unruled = "
  Coast     Port     Calls
  East      Orsk        12
            Velm         4
  West      Tarn         8";
    assert_eq!(rows(unruled)[1], "Coast: East; Port: Velm; Calls: 4.");
}

#[test]
fn a_table_over_pages_is_one_table_whether_or_not_its_header_returns() {
    let header = "\n* Buoy       Depth     Lamps";
    let first = format!("{header}\n  Alder         12         1\n  Birch         15         2");
    let second = "\n  Cedar          9         1\n  Elm           21         3";
    let third = format!("{header}\n  Fir           30         2\n  Hazel         11         4");
    let document = read(&[&first, second, &third]);
    assert_eq!(document.structure.tables.len(), 1);
    assert_eq!(rows_of(&document).len(), 6);
    assert!(
        document.text[document.page_starts[1]..].starts_with("Buoy: Cedar; Depth: 9; Lamps: 1.")
    );
    assert!(document.text[document.page_starts[2]..].starts_with("Buoy: Fir;"));
}

#[test]
fn another_table_on_the_next_page_does_not_get_the_headers() {
    let first = "\n* Buoy       Depth\n  Alder         12\n  Birch         15";
    let second = "\n  Cedar      Green\n  Elm        White\n  Fir        Amber";
    assert_eq!(rows_of(&read(&[first, second]))[2], "Cedar; Green.");
}

#[test]
fn wide_cells_side_by_side_are_rows_and_not_columns_of_prose() {
    let picture = "
  Eastern breakwater light      Painted by the crew last May
  Inner basin swing bridge      Shut for repairs until June
  Old customs house steps       Open to walkers at low tide
  Fish market landing stage     Let to the rowing club";
    assert_eq!(
        rows(picture)[1],
        "Inner basin swing bridge; Shut for repairs until June."
    );
}

#[test]
fn the_wrapped_cells_of_a_table_without_rules_are_joined() {
    let picture = "
* Term          Meaning                        Fee
  Pilotage      Guiding a ship in from the      40
                outer buoy to its berth
  Lay-up over   Keeping a ship idle            125
  the winter";
    assert_eq!(
        rows(picture),
        [
            "Term: Pilotage; Meaning: Guiding a ship in from the outer buoy to its berth; Fee: 40.",
            "Term: Lay-up over the winter; Meaning: Keeping a ship idle; Fee: 125."
        ]
    );
}

#[test]
fn a_listing_with_comments_is_no_table() {
    let picture = "
  open gate        # lets the water in
  wait level       # takes a minute
  close gate       # ends the cycle";
    assert!(rows(picture).is_empty());
}

#[test]
fn tables_side_by_side_are_read_in_turn() {
    let picture = "
* Owned     2041      Owed      2041
  Cash       120      Loans       80
  Stock       45      Taxes       30";
    assert_eq!(
        rows(picture)[1..3],
        ["Owned: Stock; 2041: 45.", "Owed: Loans; 2041: 80."]
    );
}

#[test]
fn a_header_that_is_set_on_end_is_read() {
    let picture = "
  +------+-----+
  | Port |     |
  |      |     |
  |      |     |
  +------+-----+
  | Orsk | 12  |
  +------+-----+
  | Velm | 4   |
  +------+-----+";
    let page = drawn(picture) + "BT /R 10 Tf 0 1 -1 0 98 605 Tm (Calls) Tj ET";
    assert_eq!(
        rows_of(&read_pages(&[&page]).unwrap())[0],
        "Port: Orsk; Calls: 12."
    );
}

#[test]
fn a_running_head_does_not_part_a_table() {
    let head = "BT /R 9 Tf 72 760 Td (Harbour Yearbook) Tj ET ";
    let first = drawn(
        "\n  The buoys were checked in spring.\n\n* Buoy       Depth\n  Alder         12\n  Birch         15",
    );
    let second = drawn("\n  Cedar          9\n  Elm           21");
    let document = read_pages(&[&(first + head), &(second + head)]).unwrap();
    assert!(
        document
            .text
            .ends_with("Depth: 15.\n\nBuoy: Cedar; Depth: 9.\n\nBuoy: Elm; Depth: 21.")
    );
}

#[test]
fn a_second_table_close_below_gets_its_own_header() {
    let picture = "
  At 30 June 2041        Owned      Leased
  Ferries                    6           2
  Launched            May 2031   June 2035
  Tugs                       3           1
  At 30 June 2040        Owned     Charter
  Ferries                    5           2
  Tugs                       3           4";
    let rows = rows(picture);
    assert_eq!(rows[2], "At 30 June 2041: Tugs; Owned: 3; Leased: 1.");
    assert_eq!(rows[4], "At 30 June 2040: Tugs; Owned: 3; Charter: 4.");
}

#[test]
fn a_grand_total_is_not_in_the_last_group() {
    let picture = "
                         2041
  Other debts:
    Leases                 12
    Pensions               30
      Total debts         410";
    assert_eq!(
        rows(picture)[1..],
        [
            "[Other debts] Pensions; 2041: 30.",
            "Total debts; 2041: 410."
        ]
    );
}
