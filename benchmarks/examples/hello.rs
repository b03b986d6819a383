//! The sample `hello` on macroquad, whose build `build.sh` times. It puts the picture beside this file.

use macroquad::prelude::*;

#[macroquad::main("Hello")]
async fn main() {
    let ship = load_texture("src/ship.png").await.expect("the picture is there");
    let mut at = vec2(400.0, 300.0);
    loop {
        let axis = |less, more| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
        let way = vec2(axis(KeyCode::Left, KeyCode::Right), axis(KeyCode::Up, KeyCode::Down));
        at += 400.0 * get_frame_time() * way;
        clear_background(BLACK);
        draw_texture(&ship, at.x, at.y, WHITE);
        next_frame().await;
    }
}
