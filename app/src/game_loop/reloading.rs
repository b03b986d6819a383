//! Reloads the layers' frames when their shaders and pictures are saved, and unloads the assets of scenes that were replaced.

use std::path::{Path, PathBuf};

use super::Shared;
use super::stage::Stage;
use crate::{Assets, Result, Watcher};

pub(super) struct Reloader {
    /// The assets' folder, unless nothing is watched. Frames that read from elsewhere are their owners' business.
    root: Option<PathBuf>,
    /// Made when there is first something to watch.
    watcher: Option<Watcher>,
    /// The renderer's count of plans when the files were last listed. Only a new plan can have read new ones.
    plans: u64,
    /// An asset counts as used for two frames after it was asked for, so those of a closed scene go that much later.
    frames_to_unloading: Option<u8>,
}

impl Reloader {
    pub fn new<Game>(shared: &Shared<Game>) -> Self {
        let root = shared.assets.files().root().filter(|_| shared.tasks.threads() > 0).map(Path::to_owned);
        Self { root, watcher: None, plans: 0, frames_to_unloading: None }
    }

    pub fn watch<Game>(&mut self, stage: &Stage<Game>, plans: u64) {
        if std::mem::replace(&mut self.plans, plans) != plans
            && let Err(error) = self.watch_frames(stage)
        {
            crate::logs::warn!("shaders will not reload when they are saved: {error}");
            self.root = None;
        }
    }

    /// A broken file is logged, and leaves the frame as it was.
    pub fn reload<Game>(&mut self, stage: &mut Stage<Game>) {
        let saved = self.watcher.as_mut().map(Watcher::take_changes).unwrap_or_default();
        for running in stage.layers_mut().filter(|_| !saved.is_empty()) {
            if running.frame.files().list().iter().any(|file| saved.contains(file)) {
                match running.frame.reload() {
                    Ok(()) => tracing::info!("reloaded the frame of the layer `{}`", running.label),
                    Err(error) => {
                        crate::logs::error!(
                            "{error}\n  the layer `{}` keeps its last good frame",
                            running.label
                        )
                    }
                }
                self.plans = u64::MAX;
            }
        }
    }

    pub fn unload_soon(&mut self) {
        self.frames_to_unloading = Some(2);
    }

    pub fn unload_if_due(&mut self, assets: &Assets) {
        if self.frames_to_unloading == Some(0) {
            assets.unload_unused();
        }
        self.frames_to_unloading = self.frames_to_unloading.and_then(|frames| frames.checked_sub(1));
    }

    fn watch_frames<Game>(&mut self, stage: &Stage<Game>) -> Result<()> {
        let sources = stage.layers().map(|running| running.frame.files());
        let sources: Vec<_> =
            sources.filter(|files| self.root.is_some() && files.root() == self.root.as_deref()).collect();
        let paths: Vec<_> = sources.iter().flat_map(|files| files.list()).collect();
        let watcher = match &mut self.watcher {
            Some(watcher) => watcher,
            None if paths.is_empty() => return Ok(()),
            none => {
                let watcher = none.insert(Watcher::new()?);
                // Saved after the read, and before the watch began.
                watcher.mark(sources.iter().flat_map(|files| files.stale()));
                watcher
            }
        };
        watcher.watch_only(paths)
    }
}
