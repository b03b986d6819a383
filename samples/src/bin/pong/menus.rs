//! The title, and the pause.

use patchlight::prelude::*;

use crate::play::Play;
use crate::{Game, VIEW, sounds, write};

pub struct Title;

impl Layer<Game> for Title {
    fn enter(&mut self, cx: &mut Context<Game>) -> Result<()> {
        cx.canvas.set_view(VIEW);
        cx.input.bind("cheat", "Up Up Down Down Left Right Left Right B A")?;
        cx.input.bind("start", "Enter")?;
        Ok(cx.input.bind("start", "PadStart")?)
    }

    fn tick(&mut self, cx: &mut Context<Game>) -> Result<()> {
        if cx.input.pressed("cheat") {
            cx.game.is_cheating ^= true;
            cx.mixer.play(sounds::beep(220.0, 6.0, 0.8)?.once())?;
        }
        if cx.input.pressed("start") {
            cx.scenes.replace(Scene::new("match").layer("play", Play::new()?));
        }
        Ok(())
    }

    fn draw(&mut self, cx: &mut Context<Game>) -> Result<()> {
        write(cx.canvas, if cx.game.is_cheating { "PONG × 3" } else { "PONG" }, 150.0, 130.0);
        if let Some(winner) = cx.game.winner() {
            let [left, right] = cx.game.score;
            write(cx.canvas, &format!("{} WINS   {left} : {right}", ["LEFT", "RIGHT"][winner]), 265.0, 34.0);
        }
        if cx.time.seconds().fract() < 0.7 {
            write(cx.canvas, "PRESS ENTER", 340.0, 26.0);
        }
        write(cx.canvas, "W and S          against          Up and Down", 430.0, 18.0);
        Ok(())
    }
}

pub struct Pause;

impl Layer<Game> for Pause {
    fn enter(&mut self, cx: &mut Context<Game>) -> Result<()> {
        cx.layers.this().set_pauses_below(true);
        cx.canvas.set_view(VIEW);
        cx.canvas.set_clear(Color::BLACK.opacity(0.9));
        for (action, button) in
            [("resume", "Escape"), ("resume", "PadStart"), ("leave", "Q"), ("leave", "PadBack")]
        {
            cx.input.bind(action, button)?;
        }
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Game>) -> Result<()> {
        if cx.input.pressed("resume") {
            cx.layers.remove_this();
        } else if cx.input.pressed("leave") {
            cx.scenes.replace(crate::title());
        }
        Ok(())
    }

    fn draw(&mut self, cx: &mut Context<Game>) -> Result<()> {
        write(cx.canvas, "PAUSED", 220.0, 64.0);
        write(cx.canvas, "Escape goes on, and Q leaves", 290.0, 20.0);
        Ok(())
    }
}
