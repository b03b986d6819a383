//! Networking and accounts for a small online world: a client that a game polls, and with the feature `server`, a
//! server that runs one synchronous room.
//!
//! ```
//! # #[cfg(feature = "server")] {
//! use patchlight_net::server::{Context, PlayerId, Room, RoomResult, Server, ServerSettings};
//! use patchlight_net::{Client, ClientSettings, Event, Protocol};
//!
//! struct Chat;
//!
//! impl Protocol for Chat {
//!     const VERSION: &str = "chat 1";
//!     type ToServer = String;
//!     type ToClient = String;
//!     type Input = ();
//!     type State = ();
//! }
//!
//! impl Room for Chat {
//!     type Protocol = Chat;
//!
//!     fn message(&mut self, cx: &mut Context<Chat>, player: PlayerId, text: String) -> RoomResult {
//!         let line = format!("{}: {text}", cx.name(player));
//!         Ok(cx.broadcast(line)?)
//!     }
//! }
//!
//! let server = Server::start(ServerSettings::in_process(), Chat)?;
//! let mut client = Client::<Chat>::local(&server, ClientSettings::default());
//! client.register("Ada", "", "correct horse battery");
//! 'game: loop {
//!     for event in client.poll() {
//!         match event {
//!             Event::LoggedIn(_) => client.send("Hello!")?,
//!             Event::Message(line) => break 'game assert_eq!(line, "Ada: Hello!"),
//!             Event::Refused(why) => return Err(why.into()),
//!             Event::Disconnected(why) => return Err(why.into()),
//!             _ => {}
//!         }
//!     }
//! }
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | say what a game sends | [`Protocol`], [`include_schema!`], [`Message`] |
//! | connect, log in and send | [`Client`], [`Event`] |
//! | show the shared world | [`Client::entities`], [`Client::steer`], [`Client::avatar`] |
//! | show or log a peer's text | [`single_line()`] |
//! | run the world | the module `server` |

#![cfg_attr(all(feature = "server", target_family = "wasm"), allow(dead_code))]

mod account;
mod bucket;
mod client;
#[doc(hidden)]
pub mod codec;
mod delta;
mod endings;
mod error;
mod loopback;
mod message;
mod platform;
mod protocol;
mod reliable;
// A browser cannot be a server. A game that has one for desktops still builds for it.
#[cfg(all(feature = "server", not(target_family = "wasm")))]
pub mod server;
mod single_line;
mod token;
mod transport;
mod wire;

pub use account::{Account, AccountId};
pub use client::{Client, ClientSettings, Event, NoReply, Offers, RequestId, SavedLogin, Stats, Status};
pub use endings::{Disconnect, Refused};
pub use error::{Error, Result};
pub use message::{BadMessage, Message};
pub use protocol::{EntityId, Protocol, State};
pub use single_line::single_line;
pub use wire::{Reason, Refusal};
