//! `--notify`.

use std::net::TcpListener;
use std::process::Command;
use std::thread;

use serde_json::json;

use crate::schedule::{EACH_SECOND, Running, unaided};
use crate::{QUESTION, Ran, SAMPLE, Scratch};

const TO: (&str, &str) = ("SMTP_TO", "a@reader.example, B <b@reader.example>");
const USER: (&str, &str) = ("SMTP_USER", "desk@sender.example");

/// Whatever comes of the mail, the run is whole.
fn notify(scratch: &Scratch, question: &str, variables: &[(&str, &str)]) -> String {
    let mut command = unaided(
        scratch,
        &[
            "run", question, "--corpus", SAMPLE, "--length", "short", "--yes", "--force",
            "--notify",
        ],
    );
    let ran = Ran::of(command.envs(variables.iter().copied()), b"").exits(0);
    scratch.run(&["verify"]).exits(0);
    ran.err
}

#[test]
fn a_failed_mail_loses_no_report() {
    let scratch = Scratch::new();
    assert!(notify(&scratch, QUESTION, &[TO]).contains("set SMTP_HOST"));

    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    thread::spawn(move || server.incoming().for_each(drop));
    scratch.write(
        ".env",
        format!("SMTP_HOST=127.0.0.1\r\nSMTP_PORT={port}\r\n"),
    );
    assert!(notify(&scratch, QUESTION, &[TO]).contains("the mail server failed"));

    let said = notify(
        &scratch,
        QUESTION,
        &[TO, USER, ("SMTP_PASSWORD", "right-password")],
    );
    assert!(
        said.contains("SMTP_PASSWORD comes from elsewhere"),
        "{said}"
    );
}

#[test]
#[ignore = "needs python3 with the aiosmtpd package"]
fn a_real_server_gets_both_parts() {
    let scratch = Scratch::new();
    let mut server = Running::start(Command::new("python3").arg(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../tests/mcp/smtp_server.py"
    )));
    let port = server.line().to_string();
    let login = |password| {
        [
            ("SMTP_HOST", "127.0.0.1"),
            ("SMTP_PORT", port.as_str()),
            TO,
            USER,
            ("SMTP_PASSWORD", password),
        ]
    };
    let said = notify(&scratch, QUESTION, &login("wrong-password"));
    assert!(
        said.contains("535") && !said.contains("wrong-password"),
        "{said}"
    );

    let question = "How much electricity does the Varnhaven tidal lagoon (潮汐) generate <script>alert(1)</script>?";
    let said = notify(&scratch, question, &login("right-password"));
    assert!(
        said.contains("Mailed to a@reader.example, b@reader.example"),
        "{said}"
    );
    let mail = server.line();
    assert_eq!(
        (&mail["subject"], &mail["from"]),
        (&json!(question), &json!(USER.1))
    );
    assert_eq!(mail["to"], json!(["a@reader.example", "b@reader.example"]));
    let [text, html] = ["text/plain", "text/html"].map(|part| mail[part].as_str().unwrap());
    assert!(
        text.contains("212 gigawatt-hours") && !text.contains("<!--"),
        "{text}"
    );
    assert!(
        html.contains("212 gigawatt-hours") && !html.contains("<script"),
        "{html}"
    );

    let add = [
        "schedule",
        QUESTION,
        "--corpus",
        SAMPLE,
        "--length",
        "short",
        "--cron",
        EACH_SECOND,
        "--out",
        "daily",
        "--yes",
        "--notify",
    ];
    Ran::of(&mut unaided(&scratch, &add), b"").exits(0);
    let mut firing = Running::start(
        unaided(&scratch, &["schedule", "run", "--json"]).envs(login("right-password")),
    );
    assert_eq!(firing.line()["sent_to"], mail["to"]);
    assert_eq!(server.line()["subject"], QUESTION);
}

#[test]
#[ignore = "needs openssl, and python3 with the aiosmtpd package"]
fn mail_goes_over_tls_with_a_login_and_one_refused_address_stops_no_other() {
    let scratch = Scratch::new();
    let certify = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    Ran::of(
        Command::new("openssl")
            .args(certify.split(' '))
            .current_dir(scratch.path("")),
        b"",
    )
    .exits(0);
    for mode in ["starttls", "implicit"] {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/mcp/smtp_server.py");
        let mut server = Running::start(
            Command::new("python3")
                .args([script, mode, "cert.pem", "key.pem"])
                .current_dir(scratch.path("")),
        );
        let port = server.line().to_string();
        let variables = [
            ("SMTP_HOST", "127.0.0.1"),
            ("SMTP_PORT", &port),
            ("SMTP_TLS", mode),
            ("SMTP_TO", "nobody@reader.example, a@reader.example"),
            USER,
            ("SMTP_PASSWORD", "right-password"),
            ("SSL_CERT_FILE", "cert.pem"),
        ];
        assert!(notify(&scratch, QUESTION, &variables[..6]).contains("certificate"));
        let said = notify(&scratch, QUESTION, &variables);
        assert!(
            said.contains("nobody@reader.example was refused")
                && said.contains("a@reader.example got it"),
            "{said}"
        );
        let mail = server.line();
        assert!(
            mail["to"] == json!(["a@reader.example"]) && mail["ehlo"] != "[127.0.0.1]",
            "{mail}"
        );
    }
}
