//! Game UI, declared every frame and drawn into a named target.
