use std::time::SystemTime;

/// Enough about a file to tell that it was saved, without reading it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Metadata {
    pub kind: FileKind,
    pub size: u64,
    pub modified: Option<SystemTime>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FileKind {
    File,
    Folder,
    /// Or a pipe. Not every platform has them.
    #[allow(dead_code)]
    Device,
}
