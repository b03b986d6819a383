//! From the page's events to those of `input`.

use std::time::Duration;

use wasm_bindgen::prelude::*;

use super::keyboard::key;
use crate::input::{Button, Event, PadAxis, PadId, TouchPhase};
use crate::render::glam::vec2;

#[wasm_bindgen]
extern "C" {
    /// As `input.js` describes it.
    pub(super) type PageEvent;

    #[wasm_bindgen(method, getter)]
    fn kind(this: &PageEvent) -> String;
    #[wasm_bindgen(method, getter)]
    fn time(this: &PageEvent) -> f64;
    #[wasm_bindgen(method, getter)]
    fn id(this: &PageEvent) -> u32;
    #[wasm_bindgen(method, getter)]
    fn x(this: &PageEvent) -> f32;
    #[wasm_bindgen(method, getter)]
    fn y(this: &PageEvent) -> f32;
    #[wasm_bindgen(method, getter)]
    fn code(this: &PageEvent) -> String;
    #[wasm_bindgen(method, getter)]
    fn text(this: &PageEvent) -> String;
}

const MOUSE_BUTTONS: [Button; 5] = [
    Button::MOUSE_LEFT,
    Button::MOUSE_MIDDLE,
    Button::MOUSE_RIGHT,
    Button::MOUSE_BACK,
    Button::MOUSE_FORWARD,
];

/// In the order of the standard mapping, which has the triggers among its buttons.
const PAD_BUTTONS: [Result<Button, PadAxis>; 18] = [
    Ok(Button::PAD_SOUTH),
    Ok(Button::PAD_EAST),
    Ok(Button::PAD_WEST),
    Ok(Button::PAD_NORTH),
    Ok(Button::PAD_LEFT_SHOULDER),
    Ok(Button::PAD_RIGHT_SHOULDER),
    Err(PadAxis::LeftTrigger),
    Err(PadAxis::RightTrigger),
    Ok(Button::PAD_BACK),
    Ok(Button::PAD_START),
    Ok(Button::PAD_LEFT_STICK),
    Ok(Button::PAD_RIGHT_STICK),
    Ok(Button::PAD_UP),
    Ok(Button::PAD_DOWN),
    Ok(Button::PAD_LEFT),
    Ok(Button::PAD_RIGHT),
    Ok(Button::PAD_GUIDE),
    Ok(Button::PAD_TOUCHPAD),
];

const PAD_AXES: [PadAxis; 4] = [PadAxis::LeftX, PadAxis::LeftY, PadAxis::RightX, PadAxis::RightY];

pub(super) fn duration(milliseconds: f64) -> Duration {
    Duration::try_from_secs_f64(milliseconds / 1e3).unwrap_or_default()
}

pub(super) fn translate(event: &PageEvent) -> Option<Event> {
    let (time, id, at) = (duration(event.time()), event.id(), vec2(event.x(), event.y()));
    let (pad, touch) = (PadId(id), |phase| Event::touch(time, id.into(), phase, at));
    Some(match event.kind().as_str() {
        "keydown" => {
            let down = Event::down(time, key(&event.code())?);
            match event.text().parse() {
                Ok(label) => down.labeled(label),
                Err(_) => down,
            }
        }
        "keyrepeat" => Event::repeat(time, key(&event.code())?),
        "keyup" => Event::up(time, key(&event.code())?),
        "layout" => {
            let (codes, labels) = (event.code(), event.text());
            let pairs = codes.split('\n').zip(labels.split('\n'));
            Event::layout(time, pairs.filter_map(|(code, label)| key(code).zip(label.parse().ok())))
        }
        "text" => Event::text(time, event.text()),
        "compose" => {
            let text = event.text();
            Event::compose(time, &text, text.len()..text.len())
        }
        "pointer" => Event::pointer(time, at),
        "motion" => Event::motion(time, at),
        "leave" => Event::pointer_left(time),
        "mousedown" => Event::down(time, *MOUSE_BUTTONS.get(id as usize)?),
        "mouseup" => Event::up(time, *MOUSE_BUTTONS.get(id as usize)?),
        "wheel" => Event::wheel(time, at),
        "touchstart" => touch(TouchPhase::Start),
        "touchmove" => touch(TouchPhase::Move),
        "touchend" => touch(TouchPhase::End),
        "touchcancel" => touch(TouchPhase::Cancel),
        "blur" => Event::blur(time),
        "padconnected" => Event::pad_connected(time, pad, event.text()),
        "paddisconnected" => Event::pad_disconnected(time, pad),
        "padaxis" => Event::pad_axis(time, pad, *PAD_AXES.get(at.x as usize)?, at.y),
        "padbutton" => match *PAD_BUTTONS.get(at.x as usize)? {
            Ok(button) if at.y > 0.5 => Event::pad_down(time, pad, button),
            Ok(button) => Event::pad_up(time, pad, button),
            Err(trigger) => Event::pad_axis(time, pad, trigger, at.y),
        },
        _ => return None,
    })
}
