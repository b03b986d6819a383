//! How a client reaches a server: by a socket, or by the WebSocket of a browser.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod desktop;

#[cfg(target_family = "wasm")]
pub(crate) use self::browser::dialer;
#[cfg(not(target_family = "wasm"))]
pub(crate) use self::desktop::dialer;
