//! The web page's files, which are compiled into the binary.

use axum::Router;
use axum::http::header;
use axum::routing::get;

use crate::Service;

/// Only this server's own files may load or run, and no string may become markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'";

/// Each file's path, media type and text.
macro_rules! files {
    ($($media_type:literal: $($name:literal),+;)+) => {
        [
            ("/", "text/html; charset=utf-8", include_str!("../../web/index.html")),
            $($((concat!("/web/", $name), $media_type, include_str!(concat!("../../web/", $name))),)+)+
        ]
    };
}

pub(super) fn routes() -> Router<Service> {
    let files = files! {
        "image/svg+xml": "icon.svg";
        "text/css; charset=utf-8": "base.css", "views.css";
        "text/javascript; charset=utf-8": "api.js", "app.js", "ask.js", "audit.js", "check.js", "documents.js", "dom.js",
            "history.js", "plan.js", "plan-text.js", "progress.js", "report.js", "settings.js", "status.js",
            "words.js";
    };
    files
        .into_iter()
        .fold(Router::new(), |router, (path, media_type, text)| {
            let headers = [
                (header::CONTENT_TYPE, media_type),
                (header::CONTENT_SECURITY_POLICY, POLICY),
                (header::CACHE_CONTROL, "no-cache"),
            ];
            router.route(path, get((headers, text)))
        })
}
