//! The whole of a small module with which the page unpacks the game's.
#![allow(unsafe_code, reason = "the page finds the functions by their names, which no other symbol has")]

use std::io::Read;
use std::sync::{Mutex, MutexGuard, PoisonError};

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
    let packed = std::mem::take(&mut *bytes());
    lzma_rust2::LzipReader::new(&*packed).read_to_end(&mut bytes()).unwrap_or(0)
}
