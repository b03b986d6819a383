//! Lit meshes.
