//! A report's Markdown as the subject and the two parts of a mail.

use lettre::Message;
use lettre::message::{Mailbox, MessageBuilder, MultiPart};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

use crate::ServiceError;

const LONGEST_SUBJECT: usize = 150;

pub(super) struct Email {
    pub subject: String,
    pub text: String,
    pub html: String,
}

impl Email {
    pub(super) fn addressed(&self, from: Mailbox, to: &[Mailbox]) -> Result<Message, ServiceError> {
        let envelope = Message::builder()
            .from(from)
            .message_id(None)
            .subject(&self.subject);
        let body = MultiPart::alternative_plain_html(self.text.clone(), self.html.clone());
        let message = to
            .iter()
            .cloned()
            .fold(envelope, MessageBuilder::to)
            .multipart(body);
        message.map_err(|error| {
            ServiceError::Invalid(format!("the mail cannot be addressed: {error}"))
        })
    }

    pub(super) fn new(report: &str) -> Self {
        let events = harmless_events(report);
        let text = plain_text(&events);
        let mut html = String::from(
            "<!DOCTYPE html>\n<html><head><meta charset=\"utf-8\"></head>\n<body style=\"font-family: sans-serif; line-height: 1.5; max-width: 46em\">\n",
        );
        html::push_html(&mut html, events.into_iter());
        html.push_str("</body></html>\n");
        Self {
            subject: subject(text.lines().next().unwrap_or_default()),
            text,
            html,
        }
    }
}

/// A mail reader would decode what follows `=?`.
fn subject(title: &str) -> String {
    let title: String = title.chars().take(LONGEST_SUBJECT).collect();
    title.replace(char::is_control, " ").replace("=?", "= ?")
}

/// Comments go, other HTML and images become text, and only links to the web stay.
fn harmless_events(report: &str) -> Vec<Event<'_>> {
    let (mut is_in_comment, mut is_web_link) = (false, false);
    let harmless = |event| match event {
        Event::Html(html) | Event::InlineHtml(html)
            if is_in_comment || html.starts_with("<!--") =>
        {
            let rest = html
                .split_once("-->")
                .map(|(_, rest)| rest.trim_end().to_owned());
            is_in_comment = rest.is_none();
            rest.map(|rest| Event::Text(rest.into()))
        }
        Event::Html(html) | Event::InlineHtml(html) => Some(Event::Text(html)),
        Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
        Event::Start(Tag::Link { ref dest_url, .. }) => {
            is_web_link = dest_url.starts_with("https://") || dest_url.starts_with("http://");
            is_web_link.then_some(event)
        }
        Event::End(TagEnd::Link) => is_web_link.then_some(event),
        event => Some(event),
    };
    Parser::new_ext(report, Options::ENABLE_FOOTNOTES | Options::ENABLE_TABLES)
        .filter_map(harmless)
        .collect()
}

fn plain_text(events: &[Event<'_>]) -> String {
    let (mut text, mut link) = (String::new(), "");
    for event in events {
        match event {
            Event::Text(words) | Event::Code(words) => text.push_str(words),
            Event::FootnoteReference(name) => text.push_str(&format!("[{name}]")),
            Event::Start(Tag::FootnoteDefinition(name)) => text.push_str(&format!("[{name}] ")),
            Event::Start(Tag::Link { dest_url, .. }) => link = dest_url,
            Event::End(TagEnd::Link) if !text.ends_with(link) => {
                text.push_str(&format!(" <{link}>"))
            }
            Event::Start(Tag::Item) => text.push_str("- "),
            Event::End(TagEnd::TableCell) => text.push_str(" | "),
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_)) => text.push_str("\n\n"),
            Event::Start(Tag::List(_)) | Event::End(TagEnd::Item) if !text.ends_with('\n') => {
                text.push('\n')
            }
            Event::SoftBreak
            | Event::HardBreak
            | Event::End(TagEnd::List(_) | TagEnd::Table | TagEnd::TableHead | TagEnd::TableRow) => {
                text.push('\n')
            }
            _ => {}
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_stays_text_and_comments_go() {
        let email = Email::new(
            "# Is 1 \\< 2 =?utf-8?q?x?=\n\n<script>alert(1)</script>\n\nIt is.[^1] <!-- C001 --> ![seen](https://a.example/i.png) [go](javascript:x)\n\n[^1]: [A page](https://a.example/p)\n\n<!--\n{\"format\": 1}\n-->\n",
        );
        assert_eq!(email.subject, "Is 1 < 2 = ?utf-8?q?x?=");
        for absent in ["<script", "<img", "javascript:", "C001", "format"] {
            assert!(!email.html.contains(absent), "{}", email.html);
        }
        assert!(
            email.html.contains("&lt;script&gt;")
                && email.html.contains("href=\"https://a.example/p\"")
        );
        assert!(
            email.text.contains("It is.[1]")
                && email.text.contains("[1] A page <https://a.example/p>"),
            "{}",
            email.text
        );
    }
}
