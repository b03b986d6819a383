//! Three pieces of sound and picture. Each is files alone, in `samples/assets/pieces`, and `patchlight play` runs it too.
//! This only chooses between them: Space goes on to the next.

use patchlight::prelude::*;

const PIECES: [&str; 3] = ["horizon", "marbling", "phosphor"];

struct Piece(usize);

impl Layer for Piece {
    fn enter(&mut self, cx: &mut Context) -> Result<()> {
        let path = format!("pieces/{}/piece.toml", PIECES[self.0]);
        *cx.frame = Frame::load_with(&cx.assets.files(), path, &patchlight::show::node_types())?;
        cx.input.bind("next", "Space")?;
        Ok(cx.input.bind("next", "PadSouth")?)
    }

    fn update(&mut self, cx: &mut Context) -> Result<()> {
        if cx.input.pressed("next") {
            cx.scenes.replace(scene((self.0 + 1) % PIECES.len())).with(Transition::fade(0.6));
        }
        Ok(())
    }
}

fn scene(index: usize) -> Scene {
    Scene::new(PIECES[index]).layer("piece", Piece(index))
}

fn main() -> Result<()> {
    App::new("Pieces", ()).scene(scene(0)).run()
}
