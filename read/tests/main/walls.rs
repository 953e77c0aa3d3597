use admiralty_read::ReadError::{BotChallenge, CookieWall, NeedsScripts, NotFound, Paywall};

use crate::html::PARAGRAPH;
use crate::read;

fn page(title: &str, body: &str) -> String {
    format!(
        "<head><title>{title}</title></head><body><nav><a href=/>Home</a></nav><main>{body}</main>"
    )
}

fn prose(paragraphs: usize) -> String {
    (0..paragraphs)
        .map(|number| format!("<p>{number}. {PARAGRAPH}</p>"))
        .collect()
}

#[test]
fn a_wall_or_a_soft_404_is_refused() {
    let (teaser, whole) = (prose(2), prose(30));
    let in_markup = format!(
        r#"{teaser}<div hidden>{whole}</div><script type="application/ld+json">
        {{"@type": "NewsArticle", "isAccessibleForFree": "False", "articleBody": "{whole}"}}</script>"#
    );
    for (title, body, error) in [
        ("Tides", format!("{teaser}<p>Subscribe now to continue reading.</p>"), Paywall),
        ("Marées", format!("{teaser}<p>Cet article est réservé aux abonnés.</p>"), Paywall),
        ("潮汐", format!("{teaser}<p>订阅后继续阅读</p>"), Paywall),
        ("Tides", in_markup, Paywall),
        ("Sign in | Port", "<p>Forgot your password?</p>".into(), Paywall),
        ("Just a moment...", "<p>Ray ID: 12</p>".into(), BotChallenge),
        ("Port", "<p>Bitte bestätigen Sie, dass Sie ein Mensch sind.</p>".into(), BotChallenge),
        ("Page Not Found - Port", teaser, NotFound),
        ("Port", "<h1>Страница не найдена</h1>".into(), NotFound),
        ("Port", "<p>Sorry, the page you’re looking for doesn’t exist.</p>".into(), NotFound),
        ("Port", "<p>We use cookies to run this site.</p><p>Our partners may use your personal data to show you advertising.</p>".into(), CookieWall),
        ("Port", "<noscript>You need to enable JavaScript.</noscript>".into(), NeedsScripts),
        ("Port", format!("<div hidden>{whole}</div><p>Log out?</p>"), NeedsScripts),
    ] {
        assert_eq!(read("a.html", page(title, &body)), Err(error), "{title} {body}");
    }
}

#[test]
fn an_article_may_carry_a_banner_or_be_about_walls() {
    let (short, long) = (prose(2), prose(30));
    let paper =
        "<meta name=citation_title content=Tides><p>This is a preview of subscription content.</p>";
    for (title, body) in [
        (
            "Tides",
            format!("<p>We use cookies to run this site.</p>{short}"),
        ),
        (
            "Tides",
            format!("{long}<p>Subscribe now to continue reading.</p>"),
        ),
        (
            "Paywalls",
            format!("{short}<p>Readers dislike the words “subscribe to continue reading”.</p>"),
        ),
        ("404 Not Found", long),
        ("Access denied: how the port shut out its critics", short),
        ("Tides", format!("{}{paper}", prose(4))),
    ] {
        let text = read("a.html", page(title, &body)).expect(title).text;
        assert!(
            text.contains(PARAGRAPH) && !text.contains("We use") && !text.contains("Subscribe"),
            "{text}"
        );
    }
}
