//! What a database's URL says, and whether its connection is encrypted.

use patchlight_files::Files;
use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::loopback::is_this_machine;
use crate::platform::desktop::tls::{self, Trust};
use crate::{Error, Result};

/// The driver's settings, and what verifies the server if TLS is to be used.
///
/// TLS is never merely tried: whoever is on the way could make the try fail, and then read the password.
pub(super) fn parse(url: &str) -> Result<(Config, Option<MakeRustlsConnect>)> {
    let (for_driver, authority) = split_tls_parameters(url);
    // The driver's own error may quote the password.
    let mut config: Config = for_driver.parse().map_err(|_| {
        Error::Settings("the database's URL is not like `postgres://user:password@host/name`".into())
    })?;
    let uses_tls = match config.get_ssl_mode() {
        SslMode::Disable => false,
        SslMode::Prefer => authority.is_some() || !stays_on_this_machine(&config),
        _ => true,
    };
    if !uses_tls {
        return Ok((config, None));
    }
    config.ssl_mode(SslMode::Require);
    // The certificate is held to `host`, so a URL with only `hostaddr` needs one.
    if config.get_hosts().is_empty() {
        for address in config.get_hostaddrs().to_vec() {
            config.host(address.to_string());
        }
    }
    let trust = match authority.as_deref() {
        None | Some("system") => Trust { own: Vec::new(), system: true },
        Some(path) => {
            let bad = |problem: String| Error::Settings(format!("the database's `sslrootcert`: {problem}"));
            let pem = Files::new().read_text(path).map_err(|error| bad(error.to_string()))?;
            let own = tls::certificates(pem.as_str()).map_err(|error| bad(format!("{path}: {error}")))?;
            Trust { own, system: false }
        }
    };
    Ok((config, Some(MakeRustlsConnect::new(tls::client_config(trust)))))
}

/// The URL in a form that the driver takes, and its `sslrootcert`, which the driver does not know.
fn split_tls_parameters(url: &str) -> (String, Option<String>) {
    // As in the driver, all up to the first `@` is the user and the password, which may have a `?`.
    let host = url.find('@').unwrap_or(0);
    let Some(mark) = url[host..].find('?') else { return (url.into(), None) };
    let (front, query) = url.split_at(host + mark + 1);
    let (mut parameters, mut authority) = (Vec::new(), None);
    for parameter in query.split('&') {
        match parameter.split_once('=') {
            Some(("sslrootcert", path)) => {
                authority = Some(percent_decode_str(path).decode_utf8_lossy().into())
            }
            // Here `require` verifies, as these two do elsewhere.
            Some(("sslmode", "verify-full" | "verify-ca")) => parameters.push("sslmode=require"),
            _ => parameters.push(parameter),
        }
    }
    (front.to_owned() + &parameters.join("&"), authority)
}

/// A URL can list several hosts, and `hostaddr` says where to connect in place of `host`.
fn stays_on_this_machine(config: &Config) -> bool {
    match config.get_hostaddrs() {
        [] => {
            config.get_hosts().iter().all(|host| !matches!(host, Host::Tcp(name) if !is_this_machine(name)))
        }
        addresses => addresses.iter().all(|address| is_this_machine(&address.to_string())),
    }
}
