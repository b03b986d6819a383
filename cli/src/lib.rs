//! The patchlight command: render, check and plan graph files.
