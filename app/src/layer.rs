use std::any::Any;

use crate::input::Span;
use crate::{Context, Error, Result};

/// One slice of a game, such as the world, the score or a menu, with its own frame, camera, bindings, sound and clock.
///
/// In each frame come zero or more ticks, then `update`, both from the top layer down, and then `draw`, from the
/// bottom up. An error from any method ends the game.
///
/// A closure is a layer too. It is called where `draw` is, and may do there all that `update` would.
#[allow(unused_variables)]
pub trait Layer<Game: 'static = ()>: Any {
    /// Called once, when the layer joins the game. Build its frame, bind its actions and subscribe to events here.
    fn enter(&mut self, cx: &mut Context<Game>) -> Result<()> {
        Ok(())
    }

    /// Called at a [fixed rate](crate::App::tick_rate) of the layer's clock, with the input of the tick's own span.
    ///
    /// What ticks do is the same at any frame rate, and so in a replay.
    fn tick(&mut self, cx: &mut Context<Game>) -> Result<()> {
        Ok(())
    }

    /// Called once a frame unless the layer is paused, with all the input since the frame before.
    fn update(&mut self, cx: &mut Context<Game>) -> Result<()> {
        Ok(())
    }

    /// Called once a frame unless the layer is hidden, after every layer's `update`, to fill the canvases.
    fn draw(&mut self, cx: &mut Context<Game>) -> Result<()> {
        Ok(())
    }

    /// Called for the overlays and the top scene when the player closes the window. The first `false` keeps it open.
    fn may_quit(&mut self, cx: &mut Context<Game>) -> Result<bool> {
        Ok(true)
    }

    /// Called from the top layer down when the renderer has refused a frame, which left the last picture up.
    ///
    /// Return `Ok` after mending the frame to let the game go on. The default hands the error on. That ends the game,
    /// unless a frame that reads files is to blame: in a window it then shows a placeholder until they are mended.
    fn draw_failed(&mut self, error: Error, cx: &mut Context<Game>) -> Result<()> {
        Err(error)
    }

    /// Called in the same way when a [scene that was loading](crate::Scene::load_layer) has failed, and is dropped.
    fn load_failed(&mut self, error: Error, cx: &mut Context<Game>) -> Result<()> {
        Err(error)
    }

    /// Called once, when the layer is removed or the game ends, unless its `enter` failed.
    fn exit(&mut self, cx: &mut Context<Game>) -> Result<()> {
        Ok(())
    }

    /// A second box would hide the layer's type from its subscriptions.
    #[doc(hidden)]
    fn into_box(self) -> Box<dyn Layer<Game>>
    where
        Self: Sized,
    {
        Box::new(self)
    }
}

macro_rules! forward {
    ($($method:ident($($error:ident)?) -> $outcome:ty;)*) => {$(
        fn $method(&mut self, $($error: Error,)? cx: &mut Context<Game>) -> Result<$outcome> {
            self.as_mut().$method($($error,)? cx)
        }
    )*};
}

impl<Game: 'static> Layer<Game> for Box<dyn Layer<Game>> {
    forward! {
        enter() -> ();
        tick() -> ();
        update() -> ();
        draw() -> ();
        may_quit() -> bool;
        draw_failed(error) -> ();
        load_failed(error) -> ();
        exit() -> ();
    }

    fn into_box(self) -> Self {
        self
    }
}

impl<Game: 'static, F: FnMut(&mut Context<Game>) -> Result<()> + 'static> Layer<Game> for F {
    fn draw(&mut self, cx: &mut Context<Game>) -> Result<()> {
        self(cx)?;
        // It has heard its input, even in a pause. Other layers keep theirs for their next update.
        cx.input.clear(Span::Frame);
        Ok(())
    }
}
