//! The mouse, the wheel and the fingers.

use glam::{IVec2, Vec2};

use super::Devices;
use crate::press::Press;
use crate::{Button, Touch, TouchPhase};

/// Further fingers are ignored.
pub(crate) const MOST_FINGERS: usize = 20;

/// One event presses a wheel's button at most this often.
const MOST_NOTCHES: f32 = 16.0;

#[derive(Clone, Debug)]
pub(crate) struct Pointer {
    pub(crate) position: Option<Vec2>,
    pub(crate) touches: Vec<Touch>,
    /// The finger that acts as the mouse.
    lead: Option<u64>,
    /// How far the wheel is past its last notch. Touchpads turn it by small parts.
    slack: Vec2,
}

impl Pointer {
    /// Returns the whole notches that were passed.
    pub(super) fn turn_wheel(&mut self, turn: Vec2) -> IVec2 {
        let reversed = (self.slack * turn).cmplt(Vec2::ZERO);
        let total = Vec2::select(reversed, Vec2::ZERO, self.slack) + turn;
        self.slack = total.fract();
        total.map(|notches| notches.clamp(-MOST_NOTCHES, MOST_NOTCHES)).as_ivec2()
    }

    pub(super) fn lift_fingers(&mut self) {
        self.touches.clear();
        self.lead = None;
    }
}

impl Default for Pointer {
    fn default() -> Self {
        Self { position: None, touches: Vec::with_capacity(MOST_FINGERS), lead: None, slack: Vec2::ZERO }
    }
}

impl Devices {
    pub(super) fn touch(&mut self, id: u64, phase: TouchPhase, position: Vec2) -> Option<Press> {
        let Pointer { touches, lead, .. } = &mut self.pointer;
        let leads = phase == TouchPhase::Start && touches.is_empty();
        let ends = matches!(phase, TouchPhase::End | TouchPhase::Cancel);
        match touches.iter().position(|touch| touch.id == id) {
            Some(index) if ends => drop(touches.remove(index)),
            Some(index) => touches[index].position = position,
            None if phase == TouchPhase::Start && touches.len() < MOST_FINGERS => {
                touches.push(Touch { id, position });
            }
            None => {}
        }
        if !leads && *lead != Some(id) {
            return None;
        }
        *lead = (!ends).then_some(id);
        self.pointer.position = Some(position);
        if ends {
            self.lift(Button::MOUSE_LEFT, None);
        }
        if leads { self.press(Button::MOUSE_LEFT, None) } else { None }
    }
}
