//! The mail server's settings.

use admiralty_core::Secret;
use serde::Deserialize;

use crate::environment::Environment;
use crate::smtp_variables::{FROM, HOST, PASSWORD, PORT, TLS, TO, USER};

/// How reports are mailed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MailSettings {
    /// The SMTP server.
    pub host: Option<String>,
    /// Its port.
    pub port: Option<u16>,
    /// How the connection is encrypted. By default the port decides.
    pub tls: Option<MailTls>,
    /// The name to log in with.
    pub user: Option<String>,
    /// Its password.
    pub password: Option<Secret>,
    /// The sender's address.
    pub from: Option<String>,
    /// Who gets a report when no one is named.
    pub to: Vec<String>,
    #[serde(skip)]
    fault: Option<&'static str>,
}

/// When a connection to the mail server turns to TLS.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MailTls {
    /// At once, as on port 465.
    Implicit,
    /// After the greeting, as on port 587.
    StartTls,
}

impl MailSettings {
    /// Why these settings must not be used. It stops mail, and nothing else.
    pub fn fault(&self) -> Option<&str> {
        self.fault
    }

    pub(crate) fn set(
        &mut self,
        environment: &Environment,
        is_from_dot_env: impl Fn(&str) -> bool,
    ) {
        let text = |name| environment.text(name).map(|text| text.trim().to_owned());
        self.host = text(HOST).or(self.host.take());
        self.user = text(USER).or(self.user.take());
        self.password = text(PASSWORD).map(Secret::from).or(self.password.take());
        self.from = text(FROM).or(self.from.take());
        if let Some(list) = text(TO) {
            let addresses = list.split([',', ';']).map(str::trim);
            self.to = addresses
                .filter(|to| !to.is_empty())
                .map(str::to_owned)
                .collect();
        }
        match text(PORT).map(|port| port.parse()) {
            Some(Ok(port)) => self.port = Some(port),
            Some(Err(_)) => self.fault = Some("SMTP_PORT is not a port number"),
            None => {}
        }
        match text(TLS).map(|tls| tls.to_lowercase()).as_deref() {
            Some("implicit") => self.tls = Some(MailTls::Implicit),
            Some("starttls") => self.tls = Some(MailTls::StartTls),
            Some(_) => self.fault = Some("SMTP_TLS is neither implicit nor starttls"),
            None => {}
        }
        let is_aimed_by_dot_env =
            is_from_dot_env(HOST) || (self.port.is_some() && is_from_dot_env(PORT));
        if is_aimed_by_dot_env && self.password.is_some() && !is_from_dot_env(PASSWORD) {
            self.fault = Some(
                "a .env file names the mail server, but SMTP_PASSWORD comes from elsewhere: set them in one place",
            );
        }
    }
}
