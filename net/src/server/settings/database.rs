use std::fmt;
use std::path::{Path, PathBuf};

/// Where accounts and their data are kept. It converts from the path of an SQLite file, or from a `postgres://` URL.
#[derive(Clone)]
pub struct Database(pub(in crate::server) Place);

#[derive(Clone)]
pub(in crate::server) enum Place {
    Memory,
    File(PathBuf),
    Url(String),
}

impl Database {
    /// Nowhere: all is lost when the server stops.
    pub fn memory() -> Self {
        Self(Place::Memory)
    }

    /// The default for [`unsaved_folder`](super::ServerSettings::unsaved_folder).
    pub(in crate::server) fn unsaved_folder(&self) -> Option<PathBuf> {
        let mut name = match &self.0 {
            Place::Memory => return None,
            Place::File(path) => path.clone().into_os_string(),
            Place::Url(url) => {
                // Only the host, the port and the name: a password may stand before or after those.
                let address = url.split_once('@').map_or(&**url, |parts| parts.1).split('?').next()?;
                address.replace(|own: char| !own.is_alphanumeric() && own != '.', "_").into()
            }
        };
        name.push("-unsaved");
        Some(name.into())
    }
}

impl From<&str> for Database {
    fn from(text: &str) -> Self {
        Self(if text.contains("://") { Place::Url(text.into()) } else { Place::File(text.into()) })
    }
}

impl From<String> for Database {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<&Path> for Database {
    fn from(path: &Path) -> Self {
        path.to_owned().into()
    }
}

impl From<PathBuf> for Database {
    fn from(path: PathBuf) -> Self {
        Self(Place::File(path))
    }
}

/// A URL may hold a password, so none of it shows.
impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Place::Memory => f.write_str("Database(in memory)"),
            Place::File(path) => write!(f, "Database({path:?})"),
            Place::Url(_) => f.write_str("Database(a URL)"),
        }
    }
}
