//! Sorts the bytes of WebAssembly by what they are, and back. Like next to like, they compress a fifteenth better.
//!
//! Both ways go by the same rough table of instructions. Where that is wrong, it costs some compression, and loses nothing.

const OPCODES: usize = 0;
const LOCALS: usize = 1;
const OFFSETS: usize = 2;
const LABELS: usize = 3;
const FUNCTIONS: usize = 4;
const NUMBERS: usize = 5;
const LONG_NUMBERS: usize = 6;
/// What follows the code.
const DATA: usize = 7;

/// The stream of each operand.
fn operands(opcode: u8) -> &'static [usize] {
    match opcode {
        0x02..=0x04 | 0x23 | 0x24 | 0xfc | 0xfd => &[OPCODES],
        0x0c | 0x0d => &[LABELS],
        0x10 => &[FUNCTIONS],
        0x11 => &[OPCODES, OPCODES],
        0x20..=0x22 => &[LOCALS],
        0x28..=0x3e => &[OPCODES, OFFSETS],
        0x41 => &[NUMBERS],
        0x42 => &[LONG_NUMBERS],
        _ => &[],
    }
}

/// Tells `next` the stream of each byte, until it has no more.
fn walk(mut next: impl FnMut(usize) -> Option<u8>) {
    while let Some(opcode) = next(OPCODES) {
        for &stream in operands(opcode) {
            // In LEB128, only a number's last byte lacks the top bit.
            while next(stream).is_some_and(|byte| byte >= 0x80) {}
        }
    }
}

/// Gives each stream after its length. `code` and `data` are a module, cut where its functions end.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn split(mut code: &[u8], data: &[u8]) -> Vec<u8> {
    let mut streams = [const { Vec::new() }; DATA + 1];
    walk(|stream| code.split_off_first().copied().inspect(|&byte| streams[stream].push(byte)));
    streams[DATA] = data.into();
    streams.map(|stream| [&(stream.len() as u32).to_le_bytes(), &stream[..]].concat()).concat()
}

#[cfg(any(test, target_family = "wasm"))]
pub(crate) fn join(mut bytes: &[u8]) -> Option<Vec<u8>> {
    let (mut module, mut streams) = (Vec::with_capacity(bytes.len()), [&[][..]; DATA + 1]);
    for stream in &mut streams {
        let (length, rest) = bytes.split_first_chunk()?;
        (*stream, bytes) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    }
    walk(|stream| streams[stream].split_off_first().copied().inspect(|&byte| module.push(byte)));
    module.extend(streams[DATA]);
    Some(module)
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_bytes_come_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..300 {
            let bytes = Vec::from_iter((0..length).map(|_| random.u8(..)));
            let (code, data) = bytes.split_at(random.usize(..=length));
            assert_eq!(super::join(&super::split(code, data)), Some(bytes));
        }
    }
}
