//! The envelope of a `Data`, which is nearly all that a game sends. It has one fixed layout, and needs no builder.

/// The envelope's table and the `Data`'s, each after its layout, in words of 16 bits. The payload's length follows.
#[rustfmt::skip]
const TEMPLATE: [u16; 36] = [
    16, 0,                                  // where the root is
    10, 20, 8, 16, 4, 0,                    // its layout: `ack`, the body's kind, the body
    12, 0, 28, 0, 0, 0, 0, 0, 13, 0,        // back to that, on to the body, `ack`, and the kind `Data`
    10, 24, 8, 16, 4, 0,                    // the body's layout: `sequence`, `request`, `payload`
    12, 0, 20, 0, 0, 0, 0, 0, 0, 0, 0, 0,   // back to that, on to the payload, `sequence`, `request`
];

/// All of the envelope up to the payload's bytes.
pub fn data_head(ack: u64, sequence: u64, request: u64, length: usize) -> [u8; 76] {
    let mut head = [0; 76];
    head[..72].copy_from_slice(TEMPLATE.map(u16::to_le_bytes).as_flattened());
    for (at, number) in [(24, ack), (56, sequence), (64, request)] {
        head[at..at + 8].copy_from_slice(&number.to_le_bytes());
    }
    head[72..].copy_from_slice(&(length as u32).to_le_bytes());
    head
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Message;
    use crate::wire::{Data, Envelope};

    #[test]
    fn it_is_what_the_schema_says() {
        let data = Data { sequence: u64::MAX - 1, request: u64::MAX - 2, payload: vec![1, 2, 3] };
        let bytes = [&data_head(u64::MAX, data.sequence, data.request, 3)[..], &data.payload].concat();
        assert_eq!(Envelope::decode(&bytes), Ok(Envelope { ack: u64::MAX, body: Some(data.into()) }));
    }
}
