//! Whom a client trusts.

use std::sync::Arc;

use rustls::crypto::CryptoProvider;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};

use crate::{Error, Result};

#[allow(
    deprecated,
    reason = "it lacks post-quantum key exchange; the other provider is many times as slow to build"
)]
pub(crate) fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

pub(crate) fn certificates(pem: &str) -> Result<Vec<CertificateDer<'static>>> {
    let pem = pem.trim_start_matches('\u{feff}').as_bytes();
    match CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>() {
        Ok(all) if all.is_empty() => Err(Error::Settings("there is no `BEGIN CERTIFICATE` in it".into())),
        Ok(all) => Ok(all),
        Err(error) => Err(Error::Settings(format!("a certificate is not PEM: {error}"))),
    }
}

/// It trusts the system's authorities, which takes reading files, and these.
pub(crate) fn client_config(trusted: &[CertificateDer<'static>]) -> ClientConfig {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    roots.add_parsable_certificates(trusted.iter().cloned());
    let versions = ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions();
    versions.expect("ring has the default versions").with_root_certificates(roots).with_no_client_auth()
}
