//! `play` for a render graph.

use std::path::{Path, PathBuf};

use patchlight::prelude::*;
use patchlight::{Launch, Watcher};

use crate::kind::load_frame;

/// It returns when the window is closed.
pub fn view(file: &Path) -> Result<()> {
    let (mut watcher, files) = (Watcher::new()?, Files::new());
    let first = load_frame(&files, file)?;
    watcher.watch(&files)?;
    eprintln!("{}: showing; each save reloads it", file.display());
    let viewer = Viewer { file: file.into(), watcher, next: Some(first), last_good: None };
    let app = App::new(&file.display().to_string(), None).without_config_file();
    app.layer("picture", viewer).layer("error", show_error).run_with(&Launch::new()).map(drop)
}

/// What is wrong with the latest save.
type Trouble = Option<String>;

struct Viewer {
    file: PathBuf,
    watcher: Watcher,
    next: Option<Frame>,
    /// What to go back to, if the GPU refuses the frame that came after it.
    last_good: Option<Frame>,
}

impl Viewer {
    fn complain(&self, error: &Error, cx: &mut Context<Trouble>) {
        eprintln!("error: {error}\n{}: the last good picture stays up", self.file.display());
        *cx.game = Some(error.to_string());
    }
}

impl Layer<Trouble> for Viewer {
    fn enter(&mut self, cx: &mut Context<Trouble>) -> Result<()> {
        *cx.frame = self.next.take().unwrap_or_default();
        Ok(())
    }

    fn update(&mut self, cx: &mut Context<Trouble>) -> Result<()> {
        if !self.watcher.changed() {
            return Ok(());
        }
        let files = Files::new();
        let loaded = load_frame(&files, &self.file);
        if let Err(error) = self.watcher.watch(&files) {
            eprintln!("warning: {error}");
        }
        match loaded {
            Ok(frame) => {
                (self.last_good, *cx.game) = (Some(std::mem::replace(cx.frame, frame)), None);
                eprintln!("{}: reloaded", self.file.display());
            }
            Err(error) => self.complain(&error.into(), cx),
        }
        Ok(())
    }

    fn draw_failed(&mut self, error: Error, cx: &mut Context<Trouble>) -> Result<()> {
        let Some(last_good) = self.last_good.take() else { return Err(error) };
        *cx.frame = last_good;
        self.complain(&error, cx);
        Ok(())
    }
}

fn show_error(cx: &mut Context<Trouble>) -> Result<()> {
    const MARGIN: f32 = 16.0;
    let (Some(message), width) = (&cx.game, cx.window.size().x) else { return Ok(()) };
    let (canvas, style) = (&mut *cx.canvas, TextStyle::new(18.0).wrap(width - 2.0 * MARGIN));
    let height = canvas.measure(message, style).y + 2.0 * MARGIN;
    canvas.rect([0.0, 0.0], [width, height], Color::hex(0x400810));
    canvas.text(message, [MARGIN; 2], style, Color::WHITE);
    Ok(())
}
