//! WebSocket messages to bytes and back, on tungstenite's frame headers.
//!
//! Its own message layer is not used. That keeps buffers as large as the largest message for as long as a connection
//! lasts, and writes every payload, passwords included, to the trace log.

use std::io::Cursor;

use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::{CloseCode, Control, Data, OpCode};

use crate::{Disconnect, Reason};

/// A buffer with more room than this gives it back once it is empty.
const KEPT_BYTES: usize = 2048;
const CONTROL_LIMIT: u64 = 125;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Client,
    #[cfg_attr(not(feature = "server"), expect(dead_code))]
    Server,
}

pub(crate) enum Frame {
    Message(Vec<u8>),
    /// A fragment of so many bytes, a ping that has been answered, or a pong.
    Other(#[cfg_attr(not(feature = "server"), expect(dead_code))] usize),
    Close,
}

/// The two byte streams of one side of a connection.
pub(crate) struct Frames {
    side: Side,
    limit: usize,
    incoming: Queue,
    fragments: Option<Vec<u8>>,
    pub outgoing: Queue,
}

/// Bytes that are added at the back and taken from the front.
#[derive(Default)]
pub(crate) struct Queue {
    bytes: Vec<u8>,
    start: usize,
}

impl Frames {
    /// `limit` is the size of the largest message that it takes.
    pub fn new(side: Side, limit: usize) -> Self {
        Self { side, limit, incoming: Queue::default(), fragments: None, outgoing: Queue::default() }
    }

    pub fn receive(&mut self, bytes: &[u8]) {
        self.incoming.bytes.extend_from_slice(bytes);
    }

    pub fn next(&mut self) -> Result<Option<Frame>, Disconnect> {
        let bad = |problem: &str| Disconnect::new(Reason::BadMessage, problem);
        let mut cursor = Cursor::new(self.incoming.front());
        let parsed = FrameHeader::parse(&mut cursor).map_err(|_| bad("a frame has an unknown opcode"))?;
        let Some((header, length)) = parsed else { return Ok(None) };
        if header.rsv1 || header.rsv2 || header.rsv3 || header.mask.is_some() == (self.side == Side::Client) {
            return Err(bad("a frame has reserved bits, or is masked in the wrong direction"));
        }
        let gathered = self.fragments.as_ref().map_or(0, Vec::len);
        match (header.opcode, self.fragments.is_some()) {
            (OpCode::Control(_), _) if header.is_final && length <= CONTROL_LIMIT => {}
            (OpCode::Data(Data::Binary), false) | (OpCode::Data(Data::Continue), true) => {
                if length > (self.limit - gathered) as u64 {
                    return Err(Disconnect::new(
                        Reason::TooLarge,
                        format!("the limit is {} bytes", self.limit),
                    ));
                }
            }
            _ => return Err(bad("a frame is text, or out of place")),
        }
        let (start, length) = (cursor.position() as usize, length as usize);
        let Some(mut payload) = self.incoming.front().get(start..start + length).map(<[u8]>::to_vec) else {
            return Ok(None);
        };
        self.incoming.take(start + length);
        mask(&mut payload, header.mask);
        Ok(Some(match header.opcode {
            OpCode::Control(Control::Close) => Frame::Close,
            OpCode::Control(Control::Ping) => {
                self.write(OpCode::Control(Control::Pong), &[&payload]);
                Frame::Other(length)
            }
            OpCode::Control(_) => Frame::Other(length),
            OpCode::Data(_) => {
                if let Some(mut earlier) = self.fragments.take() {
                    earlier.append(&mut payload);
                    payload = earlier;
                }
                if header.is_final {
                    Frame::Message(payload)
                } else {
                    self.fragments = Some(payload);
                    Frame::Other(length)
                }
            }
        }))
    }

    /// Sends one message that is made of these parts.
    pub fn send(&mut self, parts: &[&[u8]]) {
        self.write(OpCode::Data(Data::Binary), parts);
    }

    pub fn close(&mut self, reason: Reason) {
        let code = match reason {
            Reason::ShuttingDown => CloseCode::Away,
            Reason::BadMessage | Reason::ProtocolVersion => CloseCode::Protocol,
            Reason::TooFast => CloseCode::Policy,
            Reason::TooLarge => CloseCode::Size,
            Reason::RoomFailed => CloseCode::Error,
            _ => CloseCode::Normal,
        };
        self.write(OpCode::Control(Control::Close), &[&u16::from(code).to_be_bytes()]);
    }

    fn write(&mut self, opcode: OpCode, parts: &[&[u8]]) {
        let key = (self.side == Side::Client).then(unpredictable_key);
        let bytes = &mut self.outgoing.bytes;
        let header = FrameHeader { opcode, mask: key, ..FrameHeader::default() };
        header
            .format(parts.iter().map(|part| part.len() as u64).sum(), bytes)
            .expect("a vector takes any bytes");
        let start = bytes.len();
        parts.iter().for_each(|part| bytes.extend_from_slice(part));
        mask(&mut bytes[start..], key);
    }
}

impl Queue {
    #[inline]
    pub fn front(&self) -> &[u8] {
        &self.bytes[self.start..]
    }

    pub fn take(&mut self, count: usize) {
        self.start += count;
        if self.start >= self.front().len() {
            let start = std::mem::take(&mut self.start);
            if start == self.bytes.len() { self.bytes.clear() } else { drop(self.bytes.drain(..start)) }
        }
        if self.bytes.is_empty() && self.bytes.capacity() > KEPT_BYTES {
            self.bytes = Vec::new();
        }
    }
}

/// RFC 6455 asks for that, so that whoever chooses a payload cannot choose the bytes that a proxy sees.
fn unpredictable_key() -> [u8; 4] {
    // A mask hides nothing, so a system with no entropy is no reason to end the connection.
    getrandom::u32().unwrap_or_else(|_| fastrand::u32(..)).to_le_bytes()
}

fn mask(payload: &mut [u8], key: Option<[u8; 4]>) {
    let Some(key) = key else { return };
    let (words, rest) = payload.as_chunks_mut();
    words
        .iter_mut()
        .for_each(|word| *word = (u32::from_ne_bytes(*word) ^ u32::from_ne_bytes(key)).to_ne_bytes());
    rest.iter_mut().zip(key).for_each(|(byte, key)| *byte ^= key);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_do_not_follow_from_the_seed_of_a_games_dice() {
        let sent = || {
            fastrand::seed(1);
            let mut frames = Frames::new(Side::Client, 0);
            (0..4).for_each(|_| frames.send(&[]));
            frames.outgoing.bytes
        };
        assert_ne!(sent(), sent());
    }
}
