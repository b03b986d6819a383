use std::fmt;
use std::path::Path;
use std::sync::Arc;

use patchlight_files::Files;
use rustls::ServerConfig;
use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::PemObject;

use crate::platform::desktop::tls;
use crate::{Error, Result};

/// A server's certificate and its private key.
#[derive(Clone)]
pub struct Tls(pub(in crate::server) Arc<ServerConfig>);

impl Tls {
    /// From two files in PEM: the chain of certificates, the server's own first, and the key.
    pub fn load(chain: impl AsRef<Path>, key: impl AsRef<Path>) -> Result<Self> {
        let (chain, key) = (chain.as_ref(), key.as_ref());
        let read =
            |path: &Path| Files::new().read_text(path).map_err(|error| Error::Settings(error.to_string()));
        Self::from_pem(read(chain)?.as_str(), read(key)?.as_str())
            .map_err(|error| Error::Settings(format!("{} and {}: {error}", chain.display(), key.display())))
    }

    /// From the texts of such files.
    pub fn from_pem(chain: &str, key: &str) -> Result<Self> {
        let chain = tls::certificates(chain)?;
        // The parser's own error may quote the key.
        let key = PrivateKeyDer::from_pem_slice(key.as_bytes())
            .map_err(|_| Error::Settings("the key is not a private key in PEM, with no passphrase".into()))?;
        let versions =
            ServerConfig::builder_with_provider(tls::provider()).with_safe_default_protocol_versions();
        let config = versions.and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key));
        config.map(|config| Self(Arc::new(config))).map_err(|error| Error::Settings(error.to_string()))
    }
}

impl fmt::Debug for Tls {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tls").finish_non_exhaustive()
    }
}
