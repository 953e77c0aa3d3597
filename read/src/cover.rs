//! Reads the cover of a filing, an annual report or an earnings release: who issued it, and for what
//! period. The titles that such files state are mostly a masthead or a serial number.

use std::sync::LazyLock;

use admiralty_core::{Document, PartialDate};
use regex::{Regex, RegexBuilder};

use crate::pattern;

/// How much of the text a cover can take up.
const COVER_BYTES: usize = 5000;
/// How many lines may stand above a report's name or a release's headline.
const TOP_LINES: usize = 12;
/// A line of this many words that ends as a sentence does is running text.
const SENTENCE_WORDS: usize = 12;
/// How far below the words that introduce a signature its date stands.
const SIGNATURE_BYTES: usize = 1500;
/// A report comes out within this many days of its period's end.
const REPORTING_DAYS: i64 = 366;

const DATE: &str = r"(?:\p{L}{3,9}\.?\s+[0-9]{1,2}\s*,?\s*|[0-9]{1,2}(?:st|nd|rd|th)?\s+\p{L}{3,9},?\s+)[12][0-9]{3}";
const YEAR: &str = r"(?:FY ?)?(?:19|20)[0-9]{2}(?:[-–/][0-9]{2,4})?";
const NAME: &str =
    r"[\p{Lu}0-9][\w&.,'’!-]*(?: (?:[\p{Lu}0-9(][\w&.,'’!()-]*|&|and|of|for|de|du)){0,7}";
const LEGAL_FORM: &str = r"(?i:inc|incorporated|corp|corporation|company|co|ltd|limited|plc|p\.l\.c|llc|l\.?p|n\.?v|b\.?v|s\.?a|s\.p\.a|gmbh|oyj|a/s|asa|ag|se|ab)\b\.?";
/// What ends the name of a body that states no legal form.
const BODY: &str = "(?i:group|holdings|bank|trust|fund|foundation|authority|agency|council|association|society|university|institute)";

static FORM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?im)(?:^|commission\W+|20549[\W_]+)form\s+((?:[0-9]{1,2}[-–‑][A-Z]{1,3}|[SF]-[0-9]{1,2})(?:/A)?)\b",
    )
});
static MASTHEAD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?im)securities\s+and\s+exchange\s+commission(?:\W+washington\b|\W+form\b|$)")
});
static REGISTRANT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)([^\n]*[\p{L}][^\n]*?)[\s_—–=-]*\(\s*(?:exact\s+)?name\s+of\s+(?:the\s+)?(?:registrant|issuer)",
    )
});
static FILE_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^.*(?:file (?:number|no)\W*[0-9][0-9-]*|, [12][0-9]{3}\)?|_{3}) ")
});
static COMPANY: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!("^{NAME} (?:{LEGAL_FORM}|{BODY})$")));
static PERIOD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"(?i)\b((?:(?:fiscal|financial|first|second|third|fourth|quarterly|half|three|six|nine|twelve|[0-9]{{1,2}})[\s-]+){{0,2}}(?:year|quarter|period|months|weeks)\s+end(?:ed|ing)):?\s+({DATE})"
    ))
});
static REPORT_DATE: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"(?i)date\s+of\s+report[^0-9]{{0,60}}?\b({DATE})")));
static ANY_DATE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"\b{DATE}")));
static ANY_YEAR: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:19|20)[0-9]{2}"));
static SIGNED: LazyLock<Regex> = LazyLock::new(|| pattern(r"signed\s+on\s+its\s+behalf"));
static REPORT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"^(?:(?<before>.+?)[ :|/–—-]+)??(?<name>(?:(?<early>{YEAR}) )?(?i:(?:(?:annual|interim|half[- ]year(?:ly)?|quarterly|integrated|sustainability|financial) )+report(?: (?:and|&) (?:accounts|financial statements))?)(?:,? (?i:for )?(?<late>{YEAR}))?)(?:[ ,:|/–—-]+(?<after>.+))?$"
    ))
});
static ONLY_YEAR: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^{YEAR}$")));
static HEADLINE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"^(?i:exhibit 99\S* )?(?<headline>(?<name>{NAME}?(?: plc)?) (?i:reports|announces|delivers|posts|releases) (?<news>.*(?i:\b(?:results|earnings)\b).*))$"
    ))
});
static HEADLINE_PERIOD: LazyLock<Regex> = LazyLock::new(|| {
    let part = r"(?:first|second|third|fourth|quarter|half|full|year|fiscal|q[1-4]|fy ?[0-9]{2,4}|(?:19|20)[0-9]{2})";
    pattern(&format!(r"(?i)\b{part}(?:[ ,-]+(?:and |of )?{part})*\b"))
});
/// What a company's own release has, and a news story about it does not.
static OWN_RELEASE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?im)^(?:exhibit 99|for immediate release|(?:press|news) release$)|forward-looking statements|\((?:NYSE|Nasdaq|LSE|TSX|ASX)[^)]*\),? today",
    )
});

/// What a cover says.
struct Cover {
    /// `None` where the present title will do.
    title: Option<String>,
    issuer: Option<String>,
    period: Option<String>,
    /// The last day that it reports on.
    end: Option<PartialDate>,
}

/// Sets the title, issuer and period of a document that has such a cover, and mends its date.
pub(crate) fn fill(document: &mut Document) {
    let opening = &document.text[..document.text.floor_char_boundary(COVER_BYTES)];
    let lines = opening.lines().map(one_line);
    let lines: Vec<String> = lines
        .filter(|line| line.contains(char::is_alphanumeric))
        .collect();
    let top = &lines[..lines.iter().take_while(|line| !is_prose(line)).count()];
    let filing = filing(document, top, &lines);
    if let Some(filing) = &filing {
        // The stated author is the firm or the program that converted the file.
        document.author.clone_from(&filing.issuer);
    }
    let top = &top[..top.len().min(TOP_LINES)];
    let Some(cover) = filing
        .or_else(|| report(document, top))
        .or_else(|| release(document, top, &lines))
    else {
        return;
    };
    if let Some(end) = cover.end {
        // The only date on a cover is often the end of its period, and passes for a dateline.
        let is_period_end = cover.period.is_some() && end.day().is_some();
        document
            .published
            .take_if(|day| is_period_end && *day == end);
        document.published = published(document, end);
    }
    document.title = cover.title.or(document.title.take());
    document.issuer = cover.issuer;
    document.period = cover.period;
}

/// A form filed with the US Securities and Exchange Commission.
fn filing(document: &Document, top: &[String], lines: &[String]) -> Option<Cover> {
    let (top, cover) = (top.join("\n"), lines.join("\n"));
    let form = FORM.captures(&top)?[1].to_uppercase();
    let labelled = REGISTRANT.captures(&cover);
    if labelled.is_none() && !MASTHEAD.is_match(&top) {
        return None;
    }
    let labelled = labelled.map(|found| FILE_NUMBER.replace(found[1].trim(), "").into_owned());
    let issuer = labelled
        .filter(|name| name.split(' ').count() < SENTENCE_WORDS && !name.contains(':'))
        .or_else(|| {
            let before_listings = |line: &&String| !line.contains("12(b)");
            let lines = lines.iter().take_while(before_listings);
            let mut names = lines.map(|line| FILE_NUMBER.replace(line, "").into_owned());
            names.find(|name| COMPANY.is_match(name))
        })
        .map(|name| as_in_running_text(&name, &document.text));
    // A current report is of a day, and a period that it mentions is not its own.
    let (when, period, end) = match (REPORT_DATE.captures(&cover), period(&cover)) {
        (Some(day), _) if form.starts_with("8") => (Some(one_line(&day[1])), None, date(&day[1])),
        (_, Some((period, end))) => (Some(period.clone()), Some(period), end),
        _ => (None, None, None),
    };
    let name = joined(issuer.as_deref(), " ", Some(&format!("Form {form}")));
    Some(Cover {
        title: Some(joined(Some(&name), ", ", when.as_deref())),
        issuer,
        period,
        end,
    })
}

/// A report whose cover gives its kind and its year: "Annual Report 2031".
fn report(document: &Document, top: &[String]) -> Option<Cover> {
    let (place, found) =
        (top.iter().enumerate()).find_map(|(place, line)| Some((place, REPORT.captures(line)?)))?;
    let part = |name| found.name(name).map(|part| part.as_str());
    let company = |name: &str| {
        let name = as_in_running_text(name, &document.text);
        let stated = COMPANY.is_match(&name).then(|| name.clone());
        stated.or_else(|| with_legal_form(&name, &document.text))
    };
    let beside = [part("before"), part("after")].into_iter().flatten();
    let beside = beside.filter(|words| !PERIOD.is_match(words));
    // Other words in its line make it the subject of an article.
    let named: Vec<String> = beside.map(company).collect::<Option<_>>()?;
    let issuer = named.into_iter().next().or_else(|| {
        let stated = top.iter().find(|line| COMPANY.is_match(line));
        company(stated.or(top[..place].last())?)
    });

    let in_name = part("early").or(part("late"));
    let apart = top.iter().find(|line| ONLY_YEAR.is_match(line));
    let year = in_name.or(apart.map(String::as_str));
    let named_year = year.and_then(|year| date(ANY_YEAR.find(year)?.as_str()));
    // The period of the year before is there to compare with.
    let stated = period(&top[place..].join("\n")).filter(|(_, end)| {
        !end.zip(named_year)
            .is_some_and(|(end, year)| end.is_before(year))
    });
    let name = match (in_name, apart, &stated) {
        (Some(_), ..) => part("name")?.to_owned(),
        (_, Some(year), _) => format!("{} {year}", part("name")?),
        (_, _, Some((period, _))) => format!("{}, {period}", part("name")?),
        _ if issuer.is_some() => part("name")?.to_owned(),
        _ => return None,
    };
    // An interim report covers only a part of the year in its name.
    let whole_year = year.filter(|_| name.to_lowercase().contains("annual"));
    let (period, end) = stated.unzip();
    let title = document.title.as_deref();
    let will_do = title.is_some_and(|title| match &issuer {
        Some(issuer) => {
            names(title, issuer) && (ANY_YEAR.is_match(title) || !ANY_YEAR.is_match(&name))
        }
        None => true,
    });
    Some(Cover {
        title: (!will_do).then(|| joined(issuer.as_deref(), " ", Some(&name))),
        issuer,
        period: period.or(whole_year.map(str::to_owned)),
        end: end.flatten().or(named_year),
    })
}

/// A company's announcement of its results.
fn release(document: &Document, top: &[String], lines: &[String]) -> Option<Cover> {
    let title = document.title.as_deref();
    let mut candidates = top.iter().map(String::as_str).chain(title);
    let found = candidates.find_map(|line| HEADLINE.captures(line))?;
    let name = as_in_running_text(&found["name"], &document.text);
    let in_headline = HEADLINE_PERIOD.find(&found["news"])?.as_str();
    let first_word = name.split([' ', ',']).next()?;
    let about = format!("\nAbout {first_word}");
    if !document.text.contains(&about) && !OWN_RELEASE.is_match(&document.text) {
        return None;
    }
    let (period, end) = match period(&lines.join("\n")) {
        _ if ANY_YEAR.is_match(in_headline) => (Some(in_headline.to_lowercase()), None),
        Some((period, end)) => (Some(period), end),
        None => (None, None),
    };
    let will_do = title.is_some_and(|title| HEADLINE.is_match(title));
    Some(Cover {
        title: (!will_do).then(|| found["headline"].to_owned()),
        issuer: with_legal_form(&name, &document.text).or(Some(name)),
        period,
        end: end.or_else(|| date(ANY_YEAR.find(in_headline)?.as_str())),
    })
}

/// The stated date if the report can have come out then, or else the day on which it was signed.
/// A file is often made years after the report, or from a template that is years older.
fn published(document: &Document, end: PartialDate) -> Option<PartialDate> {
    let fits = |day: &PartialDate| {
        // A fiscal year can begin in the year before the one that names it.
        let is_early = day.is_before(end) && (end.month().is_some() || day.year() + 1 < end.year());
        !is_early && (day.earliest() - end.latest()).num_days() <= REPORTING_DAYS
    };
    document.published.filter(fits).or_else(|| {
        let rest = &document.text[SIGNED.find(&document.text)?.end()..];
        let dates = ANY_DATE.find_iter(&rest[..rest.floor_char_boundary(SIGNATURE_BYTES)]);
        dates.filter_map(|day| date(day.as_str())).find(fits)
    })
}

/// The first period that `text` names by its last day, and that day.
fn period(text: &str) -> Option<(String, Option<PartialDate>)> {
    let found = PERIOD.captures(text)?;
    let mut day = found[2].to_lowercase();
    let month = day
        .match_indices(char::is_alphabetic)
        .find(|(at, _)| !day[..*at].ends_with(char::is_alphanumeric));
    if let Some(initial) = month.map(|(at, _)| at).and_then(|at| day.get_mut(at..=at)) {
        initial.make_ascii_uppercase();
    }
    let words = format!("{} {day}", found[1].to_lowercase());
    Some((one_line(&words).replace(" ,", ","), date(&found[2])))
}

/// A name in capitals, as the text spells it elsewhere. No rule could tell "IBM" from "BEST".
fn as_in_running_text(name: &str, text: &str) -> String {
    let spelled = || {
        let mut search = RegexBuilder::new(&regex::escape(name));
        let search = search.case_insensitive(true).build().ok()?;
        let mut spellings = search.find_iter(text).map(|found| found.as_str());
        spellings.find(|it| it.contains(char::is_lowercase) && it.contains(char::is_uppercase))
    };
    let is_capitals = !name.contains(char::is_lowercase);
    let spelled = is_capitals.then(spelled).flatten();
    spelled.unwrap_or(name).to_owned()
}

/// "Norvane plc" for "Norvane", if the text calls it that.
fn with_legal_form(name: &str, text: &str) -> Option<String> {
    let search = Regex::new(&format!(r"\b{},? {LEGAL_FORM}", regex::escape(name))).ok()?;
    let mut found = search.find_iter(text).map(|found| found.as_str());
    // "The Norvane company" is not a name.
    let found =
        found.find(|it| it.contains(" plc") || it[name.len()..].contains(char::is_uppercase))?;
    let is_abbreviated = ["Inc.", "Corp.", "Co.", "Ltd."]
        .iter()
        .any(|form| found.ends_with(form));
    let keeps_stop = is_abbreviated || found[name.len()..].matches('.').count() > 1;
    Some(
        if keeps_stop {
            found
        } else {
            found.trim_end_matches('.')
        }
        .to_owned(),
    )
}

/// Whether a title holds the first word of a name.
fn names(title: &str, name: &str) -> bool {
    let name = name.to_lowercase();
    let word = name.split([' ', ',']).find(|word| *word != "the");
    word.is_some_and(|word| title.to_lowercase().contains(word))
}

fn is_prose(line: &str) -> bool {
    let words = line.split(' ');
    let lower = words.filter(|word| word.starts_with(char::is_lowercase));
    line.ends_with('.') && lower.count() >= SENTENCE_WORDS
}

fn date(text: &str) -> Option<PartialDate> {
    one_line(text).parse().ok()
}

fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

fn joined(first: Option<&str>, separator: &str, second: Option<&str>) -> String {
    Vec::from_iter(first.into_iter().chain(second)).join(separator)
}
