//! A frame graph on wgpu: passes are wired by target name.
