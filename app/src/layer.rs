use crate::{Context, Error, Result};

/// One slice of a game, such as the world, the score or a menu, with its own frame and its own bindings.
///
/// In each frame come zero or more ticks, then `update`, both from the top layer down, and then `draw`, from the
/// bottom up. An error from any method ends the game.
///
/// A closure is a layer too. It is called where `draw` is, and may do there all that `update` would.
#[allow(unused_variables)]
pub trait Layer<Game = ()> {
    /// Called once, when the layer joins the stack. Build its frame and bind its actions here.
    fn enter(&mut self, cx: &mut Context<Game>) -> Result<()> {
        Ok(())
    }

    /// Called at a [fixed rate](crate::App::tick_rate), with the input of this tick's own span of time.
    fn tick(&mut self, cx: &mut Context<Game>) -> Result<()> {
        Ok(())
    }

    /// Called once a frame, with all the input since the frame before.
    fn update(&mut self, cx: &mut Context<Game>) -> Result<()> {
        Ok(())
    }

    /// Called once a frame, after every layer's `update`, to fill the canvases.
    fn draw(&mut self, cx: &mut Context<Game>) -> Result<()> {
        Ok(())
    }

    /// Called from the top layer down when the renderer has refused a frame, which left the last picture up.
    ///
    /// Return `Ok` after mending the frame to let the game go on. The default hands the error on, to end the game.
    fn draw_failed(&mut self, error: Error, cx: &mut Context<Game>) -> Result<()> {
        Err(error)
    }

    /// Called once, when the layer is popped or the game ends, unless its `enter` failed.
    fn exit(&mut self, cx: &mut Context<Game>) -> Result<()> {
        Ok(())
    }
}

impl<Game, F: FnMut(&mut Context<Game>) -> Result<()>> Layer<Game> for F {
    fn draw(&mut self, cx: &mut Context<Game>) -> Result<()> {
        self(cx)
    }
}
