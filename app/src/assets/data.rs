//! Loaders for text, bytes, TOML and input files.

use super::{AssetFile, Load, Placeholder};
use crate::Result;
use crate::files::Table;
use crate::input::{Bindings, Trace};

impl Load for String {
    fn load(file: &AssetFile) -> Result<Self> {
        Ok(file.text()?.as_str().to_owned())
    }
}

impl Placeholder for String {
    fn loading() -> Self {
        Self::new()
    }

    fn failed() -> Self {
        "(missing)".into()
    }
}

impl Load for Vec<u8> {
    fn load(file: &AssetFile) -> Result<Self> {
        Ok(file.bytes()?.into_owned())
    }
}

impl<T> Placeholder for Vec<T> {
    fn loading() -> Self {
        Self::new()
    }
}

impl Load for Table {
    const EXTENSIONS: &[&str] = &["toml"];

    fn load(file: &AssetFile) -> Result<Self> {
        Ok(file.files().read_toml(file.path())?)
    }
}

impl Load for Bindings {
    const EXTENSIONS: &[&str] = &["toml"];

    fn load(file: &AssetFile) -> Result<Self> {
        Ok(Self::load(file.files(), file.path())?)
    }
}

impl Load for Trace {
    fn load(file: &AssetFile) -> Result<Self> {
        Ok(Self::load(file.files(), file.path())?)
    }
}
