use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::*;

fn gzipped(body: &[u8]) -> ResponseTemplate {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(body).unwrap();
    status(200)
        .set_body_raw(encoder.finish().unwrap(), "text/plain")
        .insert_header("content-encoding", "gzip")
}

#[tokio::test]
async fn results_keep_their_order_and_the_url_that_they_ended_on() {
    let site = Site::new([
        ("/old", redirect("new/café#top")),
        ("/new/caf%C3%A9", text(TEXT)),
    ])
    .await;
    let fetcher = fetcher(|it| it.contact = Some("desk@example.org".into()));
    let urls = [site.url("/old"), "no URL".into(), site.url("/none")];

    let pages = fetcher.fetch(&urls).await;
    let page = Document::new(site.url("/new/caf%C3%A9"), TEXT);
    assert_eq!(pages[0], Ok(page));
    assert!(matches!(pages[1], Err(FetchError::Forbidden(_))));
    assert!(matches!(pages[2], Err(FetchError::Gone(_))));
    for request in site.0.received_requests().await.unwrap() {
        let agent = request.headers["user-agent"].to_str().unwrap();
        assert!(agent.starts_with("admiralty/") && agent.contains("desk@example.org"));
    }
}

#[tokio::test]
async fn each_answer_has_its_error_and_only_passing_faults_are_tried_again() {
    let challenge = |code, name| status(code).insert_header(name, "challenge");
    for (answer, kind, requests) in [
        (status(401), "Walled", 1),
        (status(402), "Walled", 1),
        (status(403), "Walled", 1),
        (status(451), "Walled", 1),
        (challenge(503, "cf-mitigated"), "Walled", 1),
        (challenge(200, "x-amzn-waf-action"), "Walled", 1),
        (redirect("/login?next=/a"), "Walled", 1),
        (status(404), "Gone", 1),
        (status(410), "Gone", 1),
        (redirect("/"), "Gone", 1),
        (status(429), "Unreachable", 1),
        (
            status(429).insert_header("retry-after", "0"),
            "Unreachable",
            2,
        ),
        (status(500), "Unreachable", 2),
        (status(501), "Unreachable", 1),
        (status(204), "Unreadable", 1),
        (status(302), "Unreadable", 1),
        (status(400), "Unreadable", 1),
        (text(""), "Unreadable", 1),
        (
            text(TEXT).insert_header("content-encoding", "br"),
            "Unreadable",
            1,
        ),
        (redirect("http://["), "Unreadable", 1),
        (redirect("/a"), "Unreadable", 11),
    ] {
        let site = Site::new([("/a", answer), ("/", text(TEXT)), ("/login", text(TEXT))]).await;
        let error = get(&fetcher(|_| {}), &site.url("/a")).await.unwrap_err();
        assert!(format!("{error:?}").starts_with(kind), "{kind}: {error:?}");
        let asked = site.asked().await;
        let asked = asked.iter().filter(|it| *it == "/a").count();
        assert_eq!(asked, requests, "{error}");
    }
}

#[tokio::test]
async fn one_fault_does_not_lose_a_page() {
    let site = Site::new([("/a", text(TEXT))]).await;
    site.answer_once("/robots.txt", status(502)).await;
    site.answer_once("/a", status(503)).await;
    let page = get(&fetcher(|_| {}), &site.url("/a")).await;
    assert_eq!(page.unwrap().text, TEXT);
}

#[tokio::test]
async fn sizes_count_after_decompression_and_a_pdf_has_the_file_limit() {
    let pdf = |bytes| format!("%PDF-1.7{}", " ".repeat(bytes));
    let site = Site::new([
        ("/fits", gzipped(&[b'a'; 2_000])),
        ("/packed", gzipped(&[b'a'; 2_001])),
        (
            "/mislabelled",
            status(200).set_body_raw([b'a'; 2_001], "application/pdf"),
        ),
        ("/large-pdf", gzipped(pdf(5_000).as_bytes())),
        ("/pdf", text(&pdf(3_000))),
    ])
    .await;
    let fetcher = fetcher(|it| (it.limits.page_bytes, it.limits.file_bytes) = (2_000, 5_000));
    let cause = async |at| get(&fetcher, &site.url(at)).await.unwrap_err().to_string();

    let fits = get(&fetcher, &site.url("/fits")).await;
    assert_eq!(fits.unwrap().text.len(), 2_000);
    assert!(cause("/packed").await.ends_with("2000 bytes (page_bytes)"));
    assert!(cause("/mislabelled").await.ends_with("(page_bytes)"));
    assert!(
        cause("/large-pdf")
            .await
            .ends_with("5000 bytes (file_bytes)")
    );
    assert!(!cause("/pdf").await.contains("limit"));
}

#[tokio::test]
async fn a_reader_is_passed_through_a_cookie_and_a_meta_refresh() {
    let refresh = "<meta HTTP-EQUIV=\"Refresh\" content=\"2; URL='/gate'\"><p>Redirecting</p>";
    let gate = redirect("/paper").insert_header("set-cookie", "pass=1; Path=/");
    let site = Site::new([
        ("/doi", status(200).set_body_raw(refresh, "text/html")),
        ("/gate", gate),
    ])
    .await;
    Mock::given(path("/paper"))
        .and(wiremock::matchers::header("cookie", "pass=1"))
        .respond_with(text(TEXT))
        .mount(&site.0)
        .await;
    let fetcher = fetcher(|_| ());
    assert_eq!(get(&fetcher, &site.url("/doi")).await.unwrap().text, TEXT);
    assert!(get(&fetcher, &site.url("/paper")).await.is_err());
}
