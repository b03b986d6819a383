//! Whom a client trusts.

use std::sync::Arc;

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, CryptoProvider, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};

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

/// The authorities that may vouch for a server.
pub(crate) struct Trust {
    pub own: Vec<CertificateDer<'static>>,
    /// Whether those of the system count too.
    pub system: bool,
}

pub(crate) fn client_config(trust: Trust) -> ClientConfig {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(trust.own);
    let verifier = Verifier {
        // Each fails only if it has no authority at all.
        own: WebPkiServerVerifier::builder_with_provider(roots.into(), provider()).build().ok(),
        system: trust.system.then(|| rustls_platform_verifier::Verifier::new(provider()).ok()).flatten(),
        algorithms: provider().signature_verification_algorithms,
    };
    let versions = ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions();
    let builder = versions.expect("ring has the default versions").dangerous();
    builder.with_custom_certificate_verifier(Arc::new(verifier)).with_no_client_auth()
}

/// Asks the game's own authorities, which are judged alike on every system, and then the system.
///
/// A list of the system's authorities would not do: Windows fetches many of them only when its own verifier needs them.
#[derive(Debug)]
struct Verifier {
    own: Option<Arc<WebPkiServerVerifier>>,
    system: Option<rustls_platform_verifier::Verifier>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let unknown = rustls::Error::from(CertificateError::UnknownIssuer);
        let ask = |verifier: &dyn ServerCertVerifier| {
            verifier.verify_server_cert(certificate, intermediates, name, ocsp, now)
        };
        let own = self.own.as_deref().map_or(Err(unknown.clone()), |own| ask(own));
        match (own, &self.system) {
            (Err(own), Some(system)) => ask(system).map_err(|other| if own == unknown { other } else { own }),
            (own, _) => own,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
