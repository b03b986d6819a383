//! A modular synth whose patches read like formulas, and whose voices run side by side in SIMD lanes.
//!
//! ```no_run
//! use patchlight_audio::*;
//!
//! let patch = Patch::new();
//! let cutoff = patch.param("cutoff", 1200.0);
//! let lead = patch.poly("lead", 64, |voice| {
//!     let back = voice.feedback(); // one sample late
//!     let tone = back.close(voice.sine(voice.pitch()).phase(0.2 * back));
//!     (tone.lowpass(cutoff, 0.8).named("filter") * voice.adsr(0.01, 0.2, 0.6, 0.4)).pan(0.0)
//! });
//! patch.output(patch.signal(lead) * Db(-12.0));
//!
//! let mut audio = Audio::start(patch)?;
//! audio.note_on(lead, Note::A4, 0.8)?;
//! audio.set(cutoff, 3000.0)?;
//!
//! // The note goes on through an edit, which is crossfaded.
//! audio.edit(|patch| {
//!     patch.edit_voice(lead, |voice| {
//!         voice.node("filter").with("input", voice.saw(voice.pitch()));
//!     });
//!     Ok(())
//! })?;
//! # Ok::<(), Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | describe a sound | [`Patch`], [`Signal`], [`nodes`] |
//! | read one from a file | [`Patch::load`], [`NodeTypes`] |
//! | play and edit it | [`Audio`], [`Sender`] |
//! | play sound files and one-shot patches | [`Sound`], [`Sender::play`], [`Playback`] |
//! | render it to a file, or in a test | [`Audio::detached`], [`Engine`] |
//! | pause or slow down one part of the sound | [`Sender::nest`] |
//! | choose a device | [`Device`], [`DeviceSettings`] |
//! | play MIDI | [`MidiFile`], [`MidiRoutes`], [`Sender::midi`] |
//! | watch a signal | [`Audio::tap`] |
//! | write a node | [`LaneNode`], [`SliceNode`] |

mod arithmetic;
mod audio;
mod changes;
mod command;
mod device;
mod directory;
mod dsp;
mod editor;
mod engine;
mod error;
mod fault;
mod handles;
mod heard;
mod lanes;
mod machine;
mod midi;
mod mixing;
mod nest;
mod node_types;
pub mod nodes;
mod patch;
mod platform;
mod play;
mod playback;
mod player;
mod program;
// Only a browser needs it, and tests hold it to the engine everywhere.
#[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
mod replica;
mod sender;
mod sound;
mod tap;
mod transport;
mod unit;
mod units;
mod voicing;
mod wav;

pub use audio::{Audio, RATES};
pub use command::{Ticket, When};
pub use device::{Connection, Device, DeviceSettings};
pub use dsp::{CHANNEL_LIMIT, Inlet, Inputs, LaneContext, LaneNode, Outputs, Setup, SliceNode, Spec};
pub use engine::Engine;
pub use error::{Error, Result};
pub use fault::{Cause, Fault};
pub use handles::{Bus, Param, Poly, ToHandle};
pub use lanes::{Bits, LaneMath, Lanes, Mask, Phase, State};
#[cfg(all(feature = "midi-ports", not(target_family = "wasm")))]
pub use midi::MidiPort;
pub use midi::{MidiFile, MidiRoutes};
pub use nest::Nest;
pub use node_types::{Listing, NodeTypes};
pub use patch::{Feed, Feedback, Outlet, Patch, Signal, Voice};
pub use patchlight_files::Files;
pub use patchlight_graph::{Catalog, Description, Key, KeyKind, NodeKeys};
pub use play::{Play, SoundGroup};
pub use playback::Playback;
pub use player::PlayState;
pub use sender::{GLIDE, Sender};
pub use sound::Sound;
pub use tap::{Level, Tap};
pub use transport::Transport;
pub use unit::IntoNode;
pub use units::{Amount, Beats, Db, Note, Semitones};
pub use voicing::Voicing;
pub use wav::save_wav;
pub use {patchlight_files as files, patchlight_graph as graph};
