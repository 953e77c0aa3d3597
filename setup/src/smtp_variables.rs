//! The environment variables that name the mail server.

pub(crate) const HOST: &str = "SMTP_HOST";
pub(crate) const PORT: &str = "SMTP_PORT";
pub(crate) const USER: &str = "SMTP_USER";
pub(crate) const PASSWORD: &str = "SMTP_PASSWORD";
pub(crate) const FROM: &str = "SMTP_FROM";
pub(crate) const TO: &str = "SMTP_TO";
pub(crate) const TLS: &str = "SMTP_TLS";
pub(crate) const ALL: [&str; 7] = [HOST, PORT, USER, PASSWORD, FROM, TO, TLS];
