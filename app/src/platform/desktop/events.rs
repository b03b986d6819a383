//! From SDL's events to those of `input`.

use std::time::Duration;

use sdl3::event::{Event as SdlEvent, WindowEvent};
use sdl3::mouse::MouseButton;

use super::keyboard;
use crate::game_loop::Mark;
use crate::input::{Button, Event, TouchPhase};
use crate::render::glam::{UVec2, vec2};

/// `stretch` is SDL's units to a logical pixel, and `size` is the window's in those units.
pub(super) fn translate(event: SdlEvent, time: Duration, stretch: f32, size: UVec2, events: &mut Vec<Event>) {
    let logical = |x, y| vec2(x, y) / stretch;
    let touch = |id, phase, x, y| Some(Event::touch(time, id, phase, logical(x, y) * size.as_vec2()));
    let last = match event {
        SdlEvent::MouseMotion { x, y, xrel, yrel, .. } => {
            events.push(Event::pointer(time, logical(x, y)));
            Some(Event::motion(time, logical(xrel, yrel))).filter(|_| (xrel, yrel) != (0.0, 0.0))
        }
        SdlEvent::MouseButtonDown { mouse_btn, x, y, .. } => {
            // A window that opens under the mouse gets a click with no motion before it.
            events.push(Event::pointer(time, logical(x, y)));
            mouse(mouse_btn).map(|button| Event::down(time, button))
        }
        SdlEvent::MouseButtonUp { mouse_btn, .. } => mouse(mouse_btn).map(|button| Event::up(time, button)),
        SdlEvent::MouseWheel { x, y, .. } => Some(Event::wheel(time, vec2(x, 0.0 - y))),
        SdlEvent::FingerDown { finger_id, x, y, .. } => touch(finger_id, TouchPhase::Start, x, y),
        SdlEvent::FingerMotion { finger_id, x, y, .. } => touch(finger_id, TouchPhase::Move, x, y),
        SdlEvent::FingerUp { finger_id, x, y, .. } => touch(finger_id, TouchPhase::End, x, y),
        SdlEvent::FingerCanceled { finger_id, x, y, .. } => touch(finger_id, TouchPhase::Cancel, x, y),
        SdlEvent::Window { win_event: WindowEvent::MouseLeave, .. } => Some(Event::pointer_left(time)),
        SdlEvent::Window { win_event: WindowEvent::FocusLost, .. } => Some(Event::blur(time)),
        SdlEvent::Quit { .. } => Some(Mark::Quit.at(time)),
        other => keyboard::translate(other, time),
    };
    events.extend(last);
}

fn mouse(button: MouseButton) -> Option<Button> {
    match button {
        MouseButton::Left => Some(Button::MOUSE_LEFT),
        MouseButton::Middle => Some(Button::MOUSE_MIDDLE),
        MouseButton::Right => Some(Button::MOUSE_RIGHT),
        MouseButton::X1 => Some(Button::MOUSE_BACK),
        MouseButton::X2 => Some(Button::MOUSE_FORWARD),
        MouseButton::Unknown => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A test's display has no touch screen.
    #[test]
    fn a_finger_is_placed_in_logical_pixels() {
        let (x, y, mut events) = (0.25, 0.5, Vec::new());
        let finger = SdlEvent::FingerDown {
            timestamp: 0,
            touch_id: 1,
            finger_id: 7,
            x,
            y,
            dx: 0.0,
            dy: 0.0,
            pressure: 1.0,
            window_id: 1,
        };
        translate(finger, Duration::ZERO, 2.0, UVec2::new(800, 600), &mut events);
        assert_eq!(events, [Event::touch(Duration::ZERO, 7, TouchPhase::Start, vec2(100.0, 150.0))]);
    }
}
