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
    match CertificateDer::pem_slice_iter(pem.as_bytes()).collect::<Result<Vec<_>, _>>() {
        Ok(all) if all.is_empty() => Err(Error::Settings("there is no `BEGIN CERTIFICATE` in it".into())),
        Ok(all) => Ok(all),
        Err(error) => Err(Error::Settings(format!("a certificate is not PEM: {error}"))),
    }
}

/// The authorities that the system trusts. It takes reading files.
pub(crate) fn system_authorities() -> Vec<CertificateDer<'static>> {
    rustls_native_certs::load_native_certs().certs
}

/// It trusts these authorities, and no others.
pub(crate) fn client_config(authorities: impl IntoIterator<Item = CertificateDer<'static>>) -> ClientConfig {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(authorities);
    let versions = ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions();
    versions.expect("ring has the default versions").with_root_certificates(roots).with_no_client_auth()
}
