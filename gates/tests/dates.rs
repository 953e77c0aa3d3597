use admiralty_gates::DateErrorKind::{Ambiguous, NoYear, NotInCalendar, Unrecognised};
use admiralty_gates::PartialDate;
use proptest::prelude::*;

use crate::{any_date, date, seeded};

#[test]
fn spellings_of_one_date_agree() {
    let days = [
        "2024/3/5",
        "2024.03.05",
        "20240305",
        "\u{feff}2024-03-05\r\n",
        "2024–03–05",
        "2024-03-05T23:30:00-08:00",
        "2024-03-05t00:00:00.123z",
        "2024-03-05 10:00",
        "Tue, 05 Mar 2024 10:00:00 GMT",
        "March 5, 2024",
        "MARCH 5TH, 2024",
        "Mar. 5, 2024 at 9:05 PM",
        "5 Mar 2024",
        "05-mar-2024",
        "Tuesday 5th of March 2024",
        "5\u{a0}March\u{a0}2024",
        "2024 Mar 5",
        "2024年3月5日",
        "2024年03月05日10:00",
        "２０２４年３月５日",
        "2024년 3월 5일",
    ];
    for (expected, spellings) in [
        ("2024-03-05", &days[..]),
        (
            "2024-03",
            &[
                "2024-03",
                "2024/3",
                "03/2024",
                "Mar 2024",
                "march, 2024",
                "2024 Mar",
                "2024年3月",
            ],
        ),
        ("2024", &["2024", " 2024 ", "2024年"]),
        ("2024-09-01", &["Sept. 1st, 2024"]),
        ("2024-12-25", &["25/12/2024", "12/25/2024", "25.12.2024"]),
        ("2024-04-04", &["4/4/2024"]),
    ] {
        for text in spellings {
            assert_eq!(date(text).to_string(), expected, "{text}");
        }
    }
}

#[test]
fn a_refusal_names_its_cause() {
    for (kind, texts) in [
        (
            Ambiguous,
            &["03/04/2024", "3.4.2024", "03-04-2024 10:00"][..],
        ),
        (
            NoYear,
            &[
                "",
                "n.d.",
                "24",
                "03/04/24",
                "5 Mar 24",
                "March 5",
                "10:00",
                "1709632800",
            ],
        ),
        (
            NotInCalendar,
            &[
                "2023-02-29",
                "2024-13",
                "2024-00-00",
                "April 31, 2024",
                "13/13/2024",
                "0001-01-01",
            ],
        ),
        (
            Unrecognised,
            &[
                "2023-2024",
                "-2024",
                "Spring 2024",
                "2024-03-05-06",
                "2024 10:00",
                "2024-03-05 25:00",
            ],
        ),
    ] {
        for text in texts {
            assert_eq!(
                text.parse::<PartialDate>().map_err(|error| error.kind()),
                Err(kind),
                "{text}"
            );
        }
    }
    let message = "03/04/2024".parse::<PartialDate>().unwrap_err().to_string();
    assert!(
        message.contains("03/04/2024") && message.contains("ambiguous"),
        "{message}"
    );
}

#[test]
fn a_partial_date_spans_its_days() {
    let span = |text| format!("{} {}", date(text).earliest(), date(text).latest());
    assert_eq!(span("2023"), "2023-01-01 2023-12-31");
    assert_eq!(span("2023-02"), "2023-02-01 2023-02-28");
    assert_eq!(span("2023-02-07"), "2023-02-07 2023-02-07");
    assert!(
        ["2023-12-31", "2024", "2024-01", "2024-01-01", "2024-02"]
            .map(date)
            .is_sorted_by(|a, b| a < b)
    );
    assert_eq!(PartialDate::new(2024, None, Some(5)), None);
}

#[test]
fn an_unquoted_year_is_read() {
    assert_eq!(
        serde_json::from_str::<PartialDate>("2024").unwrap(),
        date("2024")
    );
    assert_eq!(toml::Value::Integer(2024).try_into(), Ok(date("2024")));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_date_is_stored_as_it_prints(date in any_date()) {
        let stored = serde_json::to_string(&date)?;
        prop_assert_eq!(&stored, &format!("\"{date}\""));
        prop_assert_eq!(serde_json::from_str::<PartialDate>(&stored)?, date);
        prop_assert_eq!(PartialDate::new(date.year(), date.month(), date.day()), Some(date));
    }

    #[test]
    fn every_day_is_read_in_every_spelling(date in any_date()) {
        let day = date.latest();
        for layout in ["%Y/%-m/%-d", "%Y%m%d", "%A, %B %-d, %Y", "%e %b %Y", "%Y年%-m月%-d日", "%FT23:59:59+14:00"] {
            let mut text = String::new();
            day.format(layout).write_to(&mut text)?;
            prop_assert_eq!(text.parse(), Ok(PartialDate::from(day)));
        }
    }

    #[test]
    fn any_text_is_read_or_named_in_the_error(text in "(20[0-9]{2}|[0-9]{1,2}|[-/:. tT年月]|mar|th|\\PC){0,8}") {
        match text.parse::<PartialDate>() {
            Ok(read) => prop_assert_eq!(date(&read.to_string()), read),
            Err(error) => prop_assert_eq!(error.input(), text),
        }
    }
}
