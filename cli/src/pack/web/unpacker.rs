//! The whole of a small module with which the page unpacks the game's.
#![allow(unsafe_code, reason = "the page finds the functions by their names, which no other symbol has")]

#[cfg(target_family = "wasm")]
mod operands;

use std::io::Read;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[cfg(not(target_family = "wasm"))]
use super::operands;

static BYTES: Mutex<Vec<u8>> = Mutex::new(Vec::new());

pub(crate) fn bytes() -> MutexGuard<'static, Vec<u8>> {
    BYTES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes the bytes this many, and tells where they are.
#[unsafe(no_mangle)]
pub extern "C" fn resize(length: usize) -> *mut u8 {
    let mut bytes = bytes();
    bytes.resize(length, 0);
    bytes.as_mut_ptr()
}

/// Unpacks the bytes, and tells how many they are then. That is 0 if they were damaged.
#[unsafe(no_mangle)]
pub extern "C" fn unpack() -> usize {
    let (mut bytes, mut streams) = (bytes(), Vec::new());
    let read = lzma_rust2::LzipReader::new(&bytes[..]).read_to_end(&mut streams);
    *bytes = read.ok().and_then(|_| operands::join(&streams)).unwrap_or_default();
    bytes.len()
}
