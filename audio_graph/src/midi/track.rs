//! One track of a MIDI file, read as far as it goes.

use midly::{EventIter, MetaMessage, TrackEventKind};

use super::message::Message;

/// The start of an SMPTE offset at tick 0. Five bytes of time follow.
const SMPTE_OFFSET: [u8; 4] = [0, 0xff, 0x54, 5];

pub(super) enum Item {
    /// Microseconds in a beat.
    Tempo(u32),
    Message(u8, Message),
    /// The end of a track, or what is taken for it.
    End,
}

/// Adds the track's items with their ticks, and returns whether it ends as it should.
pub(super) fn read(mut events: EventIter<'_>, items: &mut Vec<(u64, Item)>) -> bool {
    let (mut tick, mut status) = (0, None);
    let is_whole = loop {
        // Editors write offsets that are no valid time, and at those the parser would give up the track.
        while let Some(rest) = events.unread().strip_prefix(&SMPTE_OFFSET).and_then(|rest| rest.get(5..)) {
            events = EventIter::new(rest);
        }
        // By the standard a meta event ends the running status, but many files carry on with it.
        status = events.running_status().or(status);
        *events.running_status_mut() = status;

        let Some(Ok(event)) = events.next() else { break false };
        tick += u64::from(event.delta.as_int());
        match event.kind {
            TrackEventKind::Meta(MetaMessage::EndOfTrack) => break true,
            TrackEventKind::Meta(MetaMessage::Tempo(micros)) if micros > 0 => {
                items.push((tick, Item::Tempo(micros.as_int())));
            }
            TrackEventKind::Midi { channel, message } => {
                items.extend(
                    Message::of(message).map(|message| (tick, Item::Message(channel.as_int(), message))),
                );
            }
            _ => {}
        }
    };
    items.push((tick, Item::End));
    is_whole
}
