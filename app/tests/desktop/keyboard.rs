use patchlight::prelude::*;

use crate::samples::desktop::run;
use crate::watched::play;

pub fn keys_fire_actions_and_typing_gives_text_and_fires_none() -> Result<()> {
    play(|hand| {
        hand.xdotool("key w ctrl+z alt+e");
        assert_eq!(
            hand.read_up_to("alt_e Released"),
            "forward Pressed, forward Released, undo Pressed, undo Released, alt_e Pressed, alt_e Released"
        );
        hand.ask(|cx| cx.input.listen(None));
        hand.await_next_frames();
        hand.xdotool("key w shift+w BackSpace");
        assert_eq!(hand.read_up_to("key Backspace"), "typed w, typed W, key Backspace");

        hand.ask(|cx| cx.input.stop_listening());
        hand.xdotool("keydown w");
        assert_eq!(hand.read_up_to("forward Pressed"), "forward Pressed");
        hand.xdotool("windowunmap WINDOW");
        assert_eq!(hand.read_up_to("FocusLost"), "forward Released, FocusLost");
        hand.xdotool("keyup w");
    })
}

/// Puts the usual layout back, also when a check has failed.
struct French;

impl Drop for French {
    fn drop(&mut self) {
        run("setxkbmap", "us").ok();
    }
}

/// Keys go by X's numbers for their places: 25 is W on a US keyboard, 26 E, 48 the apostrophe, 37 Ctrl and 108 the right Alt.
pub fn on_azerty_keys_keep_their_places_and_altgr_is_not_alt() -> Result<()> {
    play(|hand| {
        // The first key makes xdotool's keyboard the one whose layout counts.
        hand.xdotool("key 37");
        let _layout = (run("setxkbmap", "fr").expect("the layout changes"), French);
        hand.await_state(
            |cx| [Button::W, Button::APOSTROPHE].map(|key| cx.devices.label(key).to_lowercase()),
            ["z".into(), "ù".into()],
        );

        hand.xdotool("keydown 108 key 26 keyup 108 key 25 keydown 37 key 25 keyup 37");
        let seen = hand.read_up_to("undo Released");
        assert!(seen.starts_with("forward Pressed, forward Released") && !seen.contains("alt_e"), "{seen}");

        hand.ask(|cx| cx.input.listen(None));
        hand.await_next_frames();
        hand.xdotool("key 48 keydown 108 key 26 keyup 108");
        assert!(hand.read_up_to("typed €").ends_with("typed ù, typed €"));
    })
}
