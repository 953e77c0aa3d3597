//! Finds links, including those that CommonMark rejects for a space or a parenthesis.

use std::ops::Range;

/// How far the end of an address is sought, which keeps the time linear.
const LONGEST_ADDRESS: usize = 2_048;

pub(super) struct Link<'a> {
    pub(super) span: Range<usize>,
    /// Empty for a bare address.
    pub(super) label: &'a str,
    /// `None` if it leads to neither a web page nor a document.
    pub(super) url: Option<String>,
    pub(super) is_image: bool,
}

/// The links and bare addresses outside code, in order.
pub(super) fn find(text: &str) -> Vec<Link<'_>> {
    let tokens = pattern!(
        r#"`[^`\n]+`|\\[\[\]`]|\]\(|[\[\]]|<(?i:https?)://[^<>\n]+>|(?:(?i:https?)://|\bcorpus:\b)(?:\\[_&~*#()]|[^\s<>"`\\\[\]|，。；、（）【】“”])+"#
    );
    let (mut links, mut open, mut at) = (Vec::<Link>::new(), Vec::new(), 0);
    while let Some(token) = tokens.find_at(text, at) {
        at = token.end();
        match token.as_str() {
            "[" => open.push(token.start()),
            "]" => drop(open.pop()),
            "](" => {
                let Some(start) = open.pop() else { continue };
                let is_wrapped = text[..start].ends_with('(');
                let Some(length) = address_length(&text[at..], is_wrapped) else {
                    continue;
                };
                links.truncate(links.partition_point(|link| link.span.start < start));
                let is_image = text[..start].ends_with('!');
                links.push(Link {
                    span: start - usize::from(is_image)..at + length + 1,
                    label: &text[start + 1..token.start()],
                    url: address(&text[at..at + length]).filter(|_| !is_image),
                    is_image,
                });
                at += length + 1;
            }
            other if other.starts_with(['`', '\\']) => {}
            bare => {
                let bare = without_trailing_punctuation(bare);
                links.push(Link {
                    span: token.start()..token.start() + bare.len(),
                    label: "",
                    url: address(bare),
                    is_image: false,
                });
            }
        }
    }
    links
}

pub(super) fn addresses(text: &str) -> Vec<String> {
    find(text).into_iter().filter_map(|it| it.url).collect()
}

fn address_length(rest: &str, is_wrapped: bool) -> Option<usize> {
    let chars = rest.char_indices().take(LONGEST_ADDRESS);
    let end = chars
        .take_while(|&(at, c)| c != '\n' && !rest[at..].starts_with("]("))
        .last()
        .map(|(at, c)| at + c.len_utf8())?;
    let rest = &rest[..end];
    if rest.starts_with('<') {
        return rest.find(">)").map(|at| at + 1).or_else(|| rest.find(')'));
    }
    let first = rest.find(')')?;
    // A text fragment quotes the page, so its parentheses need not pair.
    if is_wrapped
        && rest[..first].contains(":~:")
        && let Some(at) = rest.find("))")
    {
        return Some(rest.len() - rest[at..].trim_start_matches(')').len() - 2);
    }
    let mut depth = 1;
    let closing = rest.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    });
    let length = closing.unwrap_or(first);
    // "[1](see below)" is a mark and an aside.
    (!rest[..length].contains(' ') || rest[..length].contains(['/', '"'])).then_some(length)
}

fn without_trailing_punctuation(mut address: &str) -> &str {
    let mut unopened = address.matches(')').count();
    unopened = unopened.saturating_sub(address.matches('(').count());
    loop {
        address = address.trim_end_matches(['.', ',', ';', ':', '!', '?', '*', '\'']);
        match address.strip_suffix(')') {
            Some(shorter) if unopened > 0 => (address, unopened) = (shorter, unopened - 1),
            _ => return address,
        }
    }
}

fn address(written: &str) -> Option<String> {
    let untitled = pattern!(r#"\s+"[^"]*"$"#).replace(written.trim(), "");
    let address = untitled.trim_start_matches('<').trim_end_matches('>');
    let local = pattern!(
        r"(?i)^(?:corpus:\S.*|[^:#?/][^:#?]*\.(?:md|markdown|txt|rst|pdf|docx|odt|html?|csv|xlsx|ods|pptx|epub|eml|jsonl)(?:#.*)?)$"
    );
    if local.is_match(address) {
        return Some(address.replace("\\_", "_").replace("%20", " "));
    }
    pattern!(r"(?i)^https?://\S").is_match(address).then(|| {
        address
            .replace('\\', "")
            .replace("&amp;", "&")
            .replace(' ', "%20")
    })
}
