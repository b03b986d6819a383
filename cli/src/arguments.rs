use std::path::PathBuf;

use clap::{Args, Parser, ValueEnum, value_parser};
use patchlight_audio::RATES;
use patchlight_graph::Format;

use crate::midi::MidiOptions;
use crate::settings::Setting;

/// Renders, plays, checks and shows Patchlight's files.
#[derive(Parser)]
#[command(name = "patchlight", version, after_help = "Exit status: 0 done, 1 bad input, 2 bad usage.")]
pub enum Command {
    /// Makes a project that builds and runs at once
    New(New),
    /// Builds a game for release, and puts it in a folder and an archive with its assets and licence notices
    Pack(Pack),
    /// Builds a game for the browser, and serves it to this machine; also serves a folder that has a page
    Serve(Serve),
    /// Renders a graph to a WAV file, a PNG file, numbered PNG files or a video
    Render(Render),
    /// Plays an audio graph or shows a render graph, and reloads it on each save
    Play(Play),
    /// Validates a file and the files that it names; needs no GPU
    Check {
        /// A graph, bindings, a prefab, a scene, a table, a save, a .tmx map or a .lua script
        file: PathBuf,
    },
    /// Prints the plan that a graph compiles to; needs no GPU
    Plan {
        /// An audio or render graph
        file: PathBuf,
        /// The form to print it in
        #[arg(long, value_enum, ignore_case = true, default_value = "text")]
        format: PlanFormat,
    },
    /// Lists the node types that files can use, with their ports, units and defaults
    Nodes(Nodes),
    /// Prints the actions that a trace of input events fires
    Input {
        /// A bindings file
        bindings: PathBuf,
        /// The trace to play through them
        #[arg(long, value_name = "TRACE")]
        replay: PathBuf,
    },
    /// Lists the sound devices, with the default one first
    Devices,
}

#[derive(Args)]
pub struct New {
    /// Its folder, whose name is the package's
    pub name: PathBuf,
    /// What it starts as
    #[arg(long, value_enum, ignore_case = true, default_value = "game")]
    pub template: Template,
    /// A checkout of Patchlight [default: where this command came from]
    #[arg(long, value_name = "FOLDER", conflicts_with = "git")]
    pub path: Option<PathBuf>,
    /// A repository of Patchlight
    #[arg(long, value_name = "URL")]
    pub git: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Template {
    /// Collect sparks: layers, input, a shader and a sound
    Game,
    /// A keyboard with knobs, on a patch file
    Synth,
    /// A server and a client, with accounts, chat and a shared map
    Online,
}

#[derive(Args)]
pub struct Game {
    /// A folder in the game's package [default: the working directory]
    pub project: Option<PathBuf>,
    /// The program, if the package has several
    #[arg(long, value_name = "NAME")]
    pub bin: Option<String>,
    /// For the web: the arguments that the game gets, since a page has no command line
    #[arg(last = true)]
    pub arguments: Vec<String>,
}

#[derive(Args)]
pub struct Pack {
    #[command(flatten)]
    pub game: Game,
    /// Where it will be played [default: on systems like this one]
    #[arg(long, value_enum, ignore_case = true)]
    pub target: Option<Target>,
    /// For Windows: keeps the program's console, as a server needs
    #[arg(long)]
    pub console: bool,
    /// Where the folder and the archive go [default: dist, in the package]
    #[arg(short, long, value_name = "FOLDER")]
    pub output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Target {
    /// In a browser, from any static host
    Web,
    /// On Windows; from another system, this needs MinGW
    Windows,
}

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    pub game: Game,
    /// The port on 127.0.0.1; 0 takes a free one. The browser keeps saves for each port apart
    #[arg(long, default_value = "8350")]
    pub port: u16,
}

#[derive(Args, Clone)]
pub struct Play {
    /// An audio or render graph
    pub file: PathBuf,
    /// Gives a parameter its value from the start; a list is NAME=1,0.5,0
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<Setting>,
    #[command(flatten)]
    pub midi: MidiOptions,
    /// A MIDI input to play every poly from, by its name or a part of that
    #[arg(long, value_name = "NAME")]
    pub midi_in: Option<String>,
    /// The id or the name of a sound device, as `patchlight devices` shows it
    #[arg(long, value_name = "NAME")]
    pub device: Option<String>,
}

#[derive(Args)]
pub struct Render {
    /// An audio or render graph
    pub file: PathBuf,
    /// The .wav, .png, .mp4, .webm or .mkv file to write; frames/%04d.png writes every frame
    #[arg(short, long)]
    pub output: PathBuf,
    /// How long to render [default: until the sound ends]
    #[arg(long, value_name = "S", value_parser = seconds, conflicts_with = "frames")]
    pub seconds: Option<f64>,
    /// Gives a parameter its value from the start; a list is NAME=1,0.5,0
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<Setting>,
    #[command(flatten, next_help_heading = "Sound")]
    pub sound: SoundOptions,
    #[command(flatten, next_help_heading = "Picture")]
    pub picture: PictureOptions,
}

#[derive(Args, Default, PartialEq)]
pub struct SoundOptions {
    /// Samples a second [default: 48000]
    #[arg(long, value_name = "HZ", value_parser = value_parser!(u32).range(i64::from(*RATES.start())..=i64::from(*RATES.end())))]
    pub rate: Option<u32>,
    /// Frames to pull at a time, as a device would; the sound is the same [default: 512]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub block: Option<u32>,
    #[command(flatten)]
    pub midi: MidiOptions,
}

#[derive(Args, Default, PartialEq)]
pub struct PictureOptions {
    /// The size in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<(u32, u32)>,
    /// How many frames to run; a single PNG has the last [default: 1 for that]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    /// Frames a second [default: 60]
    #[arg(long, value_name = "N", value_parser = frame_rate)]
    pub frame_rate: Option<u32>,
}

#[derive(Args)]
pub struct Nodes {
    /// Only this type
    #[arg(value_name = "TYPE")]
    pub name: Option<String>,
    /// Only the types of one kind of graph
    #[arg(long, value_enum, ignore_case = true)]
    pub kind: Option<GraphKind>,
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    pub format: NodesFormat,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum GraphKind {
    Audio,
    Render,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum NodesFormat {
    /// A list to read
    Text,
    /// Tables, as the manual has them
    Markdown,
    /// A JSON Schema, with which editors complete and check graph files
    Schema,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum PlanFormat {
    Text,
    Json,
    Dot,
    Svg,
}

impl From<PlanFormat> for Format {
    fn from(format: PlanFormat) -> Self {
        match format {
            PlanFormat::Text => Self::Text,
            PlanFormat::Json => Self::Json,
            PlanFormat::Dot => Self::Dot,
            PlanFormat::Svg => Self::Svg,
        }
    }
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0)
        .ok_or("expected a number of seconds, such as 2.5")
}

fn frame_rate(text: &str) -> Result<u32, &'static str> {
    text.parse().ok().filter(|rate| (1..=1000).contains(rate)).ok_or("expected a whole number from 1 to 1000")
}

fn size(text: &str) -> Result<(u32, u32), &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or("expected a width and a height in pixels, such as 1280x720")
}
