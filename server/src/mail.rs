//! Mails a finished report.

mod email;

use std::net::IpAddr;
use std::path::Path;
use std::time::Duration;

use admiralty_artifacts::Artifact;
use admiralty_core::{blocking, read_text};
use admiralty_setup::{Config, MailSettings, MailTls};
use lettre::message::Mailbox;
use lettre::transport::smtp::authentication::Credentials;
use lettre::transport::smtp::{SUBMISSION_PORT, SUBMISSIONS_PORT};
use lettre::{AsyncSmtpTransport, AsyncTransport, Tokio1Executor};

use crate::ServiceError;
use email::Email;

type Smtp = AsyncSmtpTransport<Tokio1Executor>;

const PATIENCE: Duration = Duration::from_secs(60);
/// The replies with which a server turns away one mailbox.
const REFUSED_ADDRESS: [u16; 6] = [450, 501, 550, 551, 552, 553];
const LAST_RESORT_SENDER: &str = "deep-research@localhost";

/// Mails the report in `dir` to `to`, or if that is empty to the configured recipients, and says
/// who they were. The folder is only read.
pub async fn mail_report(
    config: &Config,
    dir: &Path,
    to: &[String],
) -> Result<Vec<String>, ServiceError> {
    let settings = &config.mail;
    let named = if to.is_empty() { &settings.to } else { to };
    let recipients = named
        .iter()
        .map(|to| mailbox(to))
        .collect::<Result<Vec<_>, _>>()?;
    let transport = transport(config)?;
    if recipients.is_empty() {
        return Err(conflict(
            "there is no one to mail it to: name a recipient, or set SMTP_TO",
        ));
    }
    let file = dir.join(Artifact::Report.file_name());
    let email = blocking(move || Ok(read_text(&file).map(|report| Email::new(&report)))).await?;
    let email = email.map_err(|error| conflict(format!("the report cannot be read: {error}")))?;
    let send = async |to: &[Mailbox]| {
        let message = email.addressed(sender(settings)?, to)?;
        let sent = tokio::time::timeout(PATIENCE, transport.send(message)).await;
        sent.map_err(|_| {
            ServiceError::Upstream(format!(
                "the mail server failed: no answer in {} seconds",
                PATIENCE.as_secs()
            ))
        })
    };
    let addresses = Vec::from_iter(recipients.iter().map(|to| to.email.to_string()));
    let cause = match send(&recipients).await? {
        Ok(_) => return Ok(addresses),
        // One refused address fails the mail for all, so each gets one of its own.
        Err(error)
            if error
                .status()
                .is_some_and(|code| REFUSED_ADDRESS.contains(&code.into())) =>
        {
            let mut outcomes = Vec::new();
            for to in recipients.chunks(1) {
                let outcome = send(to).await?.map_or_else(
                    |error| format!("was refused ({error})"),
                    |_| "got it".to_owned(),
                );
                outcomes.push(format!("{} {outcome}", to[0].email));
            }
            outcomes.join("; ")
        }
        Err(error) => format!("the mail server failed: {error}"),
    };
    Err(ServiceError::Upstream(
        settings
            .password
            .iter()
            .fold(cause, |cause, password| password.scrub(&cause)),
    ))
}

fn conflict(cause: impl Into<String>) -> ServiceError {
    ServiceError::Conflict(cause.into())
}

fn mailbox(address: &str) -> Result<Mailbox, ServiceError> {
    let parsed = address
        .trim()
        .parse()
        .ok()
        .filter(|_| !address.trim().contains(char::is_control));
    parsed.ok_or_else(|| ServiceError::Invalid(format!("{address:?} is not a mail address")))
}

fn sender(settings: &MailSettings) -> Result<Mailbox, ServiceError> {
    let user = settings.user.as_deref().filter(|user| user.contains('@'));
    let from = settings
        .from
        .as_deref()
        .or(user)
        .unwrap_or(LAST_RESORT_SENDER);
    mailbox(from).map_err(|error| conflict(format!("the sender {error}: set SMTP_FROM")))
}

#[derive(Debug, PartialEq, Eq)]
enum Encryption {
    FromTheStart,
    StartTls,
    None,
}

fn encryption(host: &str, port: u16) -> Encryption {
    let is_loopback = host.eq_ignore_ascii_case("localhost")
        || host
            .parse()
            .is_ok_and(|address: IpAddr| address.is_loopback());
    match port {
        SUBMISSIONS_PORT => Encryption::FromTheStart,
        _ if is_loopback => Encryption::None,
        _ => Encryption::StartTls,
    }
}

fn transport(config: &Config) -> Result<Smtp, ServiceError> {
    let settings = &config.mail;
    let host = settings
        .host
        .as_deref()
        .ok_or_else(|| conflict("mail is not set up: set SMTP_HOST in the environment or the .env file of the program that sends it, or host under [mail] in its config file"))?;
    if let Some(fault) = settings
        .fault()
        .or(config.offline.then_some("no mail is sent offline"))
    {
        return Err(conflict(fault));
    }
    let port = settings.port.unwrap_or(SUBMISSION_PORT);
    let chosen = settings.tls.map(|tls| {
        if tls == MailTls::Implicit {
            Encryption::FromTheStart
        } else {
            Encryption::StartTls
        }
    });
    let builder = match chosen.unwrap_or_else(|| encryption(host, port)) {
        Encryption::FromTheStart => Smtp::relay(host),
        Encryption::StartTls => Smtp::starttls_relay(host),
        Encryption::None => Ok(Smtp::builder_dangerous(host)),
    };
    let builder = builder
        .map_err(|error| conflict(format!("TLS cannot be set up for SMTP_HOST: {error}")))?
        .port(port);
    match (&settings.user, &settings.password) {
        (Some(user), Some(password)) => Ok(builder
            .credentials(Credentials::new(user.clone(), password.expose().to_owned()))
            .build()),
        (None, None) => Ok(builder.build()),
        _ => Err(conflict("set both SMTP_USER and SMTP_PASSWORD, or neither")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_goes_unencrypted() {
        for (host, port, expected) in [
            ("127.0.0.1", 25, Encryption::None),
            ("::1", 2525, Encryption::None),
            ("LocalHost", 587, Encryption::None),
            ("localhost.example", 25, Encryption::StartTls),
            ("192.0.2.1", 587, Encryption::StartTls),
            ("smtp.example", 465, Encryption::FromTheStart),
        ] {
            assert_eq!(encryption(host, port), expected, "{host}");
        }
    }

    #[tokio::test]
    async fn a_bad_address_is_told_apart_from_missing_settings() {
        let mail = async |to: &str| {
            mail_report(&Config::default(), Path::new("."), &[to.to_owned()]).await
        };
        for bad in ["nobody", "a@a.example\r\nBcc: b@b.example"] {
            assert!(
                matches!(mail(bad).await, Err(ServiceError::Invalid(_))),
                "{bad}"
            );
        }
        assert!(matches!(
            mail("a@a.example").await,
            Err(ServiceError::Conflict(_))
        ));
    }
}
