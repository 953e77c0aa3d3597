//! Reads a wire service's credit in a byline, a dateline or a closing notice.

use admiralty_tier_registry::Registry;

use super::{Origin, Reason, Work};

/// Datelines stand within this many characters of the start, and notices of the end.
const MARGIN_CHARS: usize = 250;

/// Each wire's host, and the names by which it is credited.
const WIRES: &[(&str, &[&str])] = &[
    ("reuters.com", &["Reuters", "Thomson Reuters", "路透社"]),
    (
        "apnews.com",
        &["Associated Press", "The Associated Press", "AP", "美联社"],
    ),
    ("afp.com", &["Agence France-Presse", "AFP", "法新社"]),
    ("bloomberg.com", &["Bloomberg", "Bloomberg News"]),
    ("dpa.com", &["Deutsche Presse-Agentur", "dpa"]),
    ("efe.com", &["Agencia EFE", "EFE"]),
    ("ansa.it", &["ANSA"]),
    ("pa.media", &["PA Media", "Press Association"]),
    (
        "thecanadianpress.com",
        &["The Canadian Press", "Canadian Press"],
    ),
    ("aap.com.au", &["Australian Associated Press", "AAP"]),
    ("ptinews.com", &["Press Trust of India", "PTI"]),
    ("upi.com", &["United Press International", "UPI"]),
    ("kyodonews.net", &["Kyodo News", "Kyodo", "共同通信"]),
    ("jiji.com", &["Jiji Press", "時事通信"]),
    ("yna.co.kr", &["Yonhap"]),
    ("tass.com", &["TASS"]),
    ("xinhuanet.com", &["Xinhua", "新华社", "新华网"]),
    (
        "chinanews.com.cn",
        &["China News Service", "中新社", "中新网"],
    ),
];

/// The origin of the wire service that `work` is credited to.
pub(super) fn credited(registry: &Registry, work: Work<'_>) -> Option<Origin> {
    let text = work.text.trim();
    let head = &text[..text
        .char_indices()
        .nth(MARGIN_CHARS)
        .map_or(text.len(), |(at, _)| at)];
    let tail = &text[text
        .char_indices()
        .nth_back(MARGIN_CHARS)
        .map_or(0, |(at, _)| at)..];
    let byline = work.source.author.as_deref().unwrap_or_default();
    let (host, names) = WIRES.iter().find(|(_, names)| {
        names
            .iter()
            .any(|name| in_byline(byline, name) || in_dateline(head, name) || in_notice(tail, name))
    })?;
    let key = registry.grade(host).ok()?.owner().to_owned();
    Some(Origin {
        key,
        reason: Reason::WireCredit((*names.first()?).to_owned()),
    })
}

/// "Reuters", "By Reuters", "Staff and Reuters in London", "A. Name, Associated Press Writer".
fn in_byline(byline: &str, name: &str) -> bool {
    let (byline, name) = (
        byline.to_lowercase().replace(" and ", ","),
        name.to_lowercase(),
    );
    byline.split([',', '/', '|', ';', '(', ')']).any(|part| {
        let rest = part.trim().trim_start_matches("by ").strip_prefix(&name);
        rest.is_some_and(|rest| {
            rest.is_empty()
                || [" in ", " staff", " writer", " report"]
                    .iter()
                    .any(|role| rest.starts_with(role))
        })
    })
}

/// "LONDON (Reuters) -", a line "By A. Name, Associated Press", "新华社北京3月10日电".
fn in_dateline(head: &str, name: &str) -> bool {
    let is_byline = |line: &str| {
        line.trim_start()
            .get(..3)
            .is_some_and(|by| by.eq_ignore_ascii_case("by "))
    };
    let is_bracketed = |(at, _): (usize, &str)| {
        let Some((inside, after)) = head[at + 1..].split_once(')') else {
            return false;
        };
        let place = head[..at]
            .lines()
            .next_back()
            .unwrap_or_default()
            .split([' ', ','])
            .next()
            .unwrap_or_default();
        let follows_place = !place.contains(char::is_lowercase)
            && after.trim_start().starts_with(char::is_uppercase);
        inside.eq_ignore_ascii_case(name)
            && (follows_place || after.trim_start().starts_with(['-', '–', '—', ':']))
    };
    let is_filed = |(at, _): (usize, &str)| {
        let place_and_day = head[at + name.len()..]
            .chars()
            .take_while(|c| c.is_alphanumeric());
        place_and_day.take(16).collect::<String>().contains("日电")
    };
    head.lines()
        .any(|line| is_byline(line) && in_byline(line, name))
        || head.match_indices('(').any(is_bracketed)
        || head.match_indices(name).any(is_filed)
}

/// "Copyright 2024 The Associated Press", "Source: AFP", "来源：新华社", a last "(dpa)".
fn in_notice(tail: &str, name: &str) -> bool {
    tail.match_indices(name).any(|(at, _)| {
        let (before, after) = (&tail[..at], &tail[at + name.len()..]);
        let lead = before
            .trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ')
            .to_lowercase();
        let is_notice = ["copyright", "©", "source:", "来源：", "来源:"]
            .iter()
            .any(|cue| lead.ends_with(cue));
        let is_picture = lead.lines().next_back().is_some_and(|line| {
            ["photo", "image", "图"]
                .iter()
                .any(|cue| line.contains(cue))
        });
        (is_notice && !is_picture && !after.starts_with(char::is_alphabetic))
            || (before.ends_with('(') && after == ")")
    })
}
