//! Saved email messages.

use admiralty_core::Document;
use mail_parser::{Addr, Address, Message, MessageParser, MimeHeaders, PartType};

use crate::prose::{Kind, Prose, unwrapped};
use crate::room::Room;
use crate::{ReadError, html, plain};

pub(crate) fn read(bytes: &[u8], room: &Room) -> Result<Document, ReadError> {
    let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
    let message = MessageParser::default().parse(bytes.trim_ascii_start());
    let is_mail =
        |it: &Message| it.from().is_some() || it.subject().is_some() || it.content_type().is_some();
    let message = message.filter(is_mail);
    let message = message.ok_or_else(|| ReadError::Damaged("it has no mail headers".to_owned()))?;
    let kind = message.content_type().and_then(|it| it.subtype());
    if matches!(kind, Some("encrypted" | "pkcs7-mime" | "x-pkcs7-mime")) {
        return Err(ReadError::Encrypted);
    }

    let sender = message.from().map(people);
    let day = message
        .date()
        .map(|it| format!("{:04}-{:02}-{:02}", it.year, it.month, it.day));
    let mut prose = Prose::default();
    prose.push(Kind::Heading(1), message.subject().unwrap_or_default());
    let envelope = [
        ("From", &sender),
        ("To", &message.to().map(people)),
        ("Date", &day),
    ];
    let envelope = envelope
        .iter()
        .filter_map(|(name, value)| Some(format!("{name}: {}", value.as_ref()?)));
    prose.push(Kind::Paragraph, &Vec::from_iter(envelope).join("; "));
    // Where a message has both, only its HTML keeps its tables.
    for part in message.html_bodies() {
        prose.0.extend(match &part.body {
            PartType::Html(body) => html::whole(body, room)?.0,
            PartType::Text(body) => plain::paragraphs(&without_quote_marks(body)).0,
            _ => Vec::new(),
        });
    }

    let mut document = prose.into_document("");
    document.title = message.subject().map(unwrapped).filter(|it| !it.is_empty());
    document.author = sender;
    document.published = day.and_then(|day| day.parse().ok());
    document.omissions = Vec::from_iter(message.attachments().map(|part| {
        match part.attachment_name().or_else(|| part.message()?.subject()) {
            Some(name) => format!("its attachment {} was not read", unwrapped(name)),
            None => "an attachment without a name was not read".to_owned(),
        }
    }));
    Ok(document)
}

fn people(address: &Address) -> String {
    let person = |it: &Addr| match (it.name(), it.address()) {
        (Some(name), Some(address)) => format!("{name} <{address}>"),
        (name, address) => name.or(address).unwrap_or_default().to_owned(),
    };
    unwrapped(&Vec::from_iter(address.iter().map(person)).join(", "))
}

/// The marks before each line of an earlier message would land in the middle of its sentences.
fn without_quote_marks(body: &str) -> String {
    let (mut text, mut last_depth) = (String::new(), 0);
    for line in body.lines() {
        let words = line.trim_start_matches(['>', ' ']);
        // ">5 knots" is no quotation.
        let is_quoted = line.starts_with('>') && !line[1..].starts_with(char::is_numeric);
        let words = if is_quoted { words } else { line };
        let depth = line[..line.len() - words.len()].matches('>').count();
        text.extend([if depth == last_depth { "" } else { "\n" }, words, "\n"]);
        last_depth = depth;
    }
    text
}
