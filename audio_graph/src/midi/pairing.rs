//! Each note-on needs a note-off of its own, but some files end several notes on a key with one.

use super::file::Event;
use super::message::Message;

/// A number for each key of each channel.
type Counts = [[usize; 128]; 16];

/// Repeats a note-off for each note on its key that no later note-off would end.
pub(super) fn add_missing_note_offs(events: Vec<Event>) -> Vec<Event> {
    // From the end: after each event, how many note-offs on its key are still to come that no later note needs.
    let mut spare: Counts = [[0; 128]; 16];
    let mut spare_after = vec![0; events.len()];
    for (event, after) in events.iter().zip(&mut spare_after).rev() {
        if let Some((spare, is_on)) = count_for(event, &mut spare) {
            *after = *spare;
            *spare = if is_on { spare.saturating_sub(1) } else { *spare + 1 };
        }
    }

    let mut down: Counts = [[0; 128]; 16];
    let mut paired = Vec::with_capacity(events.len());
    for (event, spare) in events.into_iter().zip(spare_after) {
        let mut copies = 1;
        match count_for(&event, &mut down) {
            Some((down, true)) => *down += 1,
            Some((down, false)) => {
                copies = down.saturating_sub(spare).max(1);
                *down = down.saturating_sub(copies);
            }
            None => {}
        }
        paired.extend(std::iter::repeat_n(event, copies));
    }
    paired
}

/// The count for a note's key, and whether the note starts. A message that ends all notes clears its channel.
fn count_for<'c>(event: &Event, counts: &'c mut Counts) -> Option<(&'c mut usize, bool)> {
    let keys = &mut counts[usize::from(event.channel)];
    if event.message.ends_all_notes() {
        keys.fill(0);
    }
    let Message::Key { number, velocity } = event.message else { return None };
    Some((&mut keys[usize::from(number)], velocity > 0))
}
