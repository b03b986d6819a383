//! Programs that use only Patchlight's public API.
