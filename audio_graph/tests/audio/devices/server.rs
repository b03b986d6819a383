//! A PulseAudio of a test's own, to start, stop and listen to. The command's tests use it too.

use std::f64::consts::TAU;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// Generous, for a machine that is busy. A test that passes does not wait for it.
const PATIENCE: Duration = Duration::from_secs(60);

/// `narrow` takes only one channel of integers.
const ALSA_CONFIG: &str = r#"
pcm.!default { type pulse }
pcm.mapped { type mmap_emul slave.pcm { type pulse } }
pcm.narrow {
    type linear
    slave.format S16_LE
    slave.pcm { type multi slaves.a { pcm mapped channels 1 } bindings.0 { slave a channel 0 } }
    hint { show on description "Old radio" }
}
"#;

/// A process that is killed when this is dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// Lets a command reach no sound device but the server in `folder`.
pub fn confine<'c>(command: &'c mut Command, folder: &Path) -> &'c mut Command {
    let config = folder.join("asound.conf");
    if !config.exists() {
        fs::write(&config, ALSA_CONFIG).expect("a scratch file");
    }
    command
        .envs(["HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "PULSE_RUNTIME_PATH"].map(|name| (name, folder)))
        .env("PULSE_SERVER", format!("unix:{}/socket", folder.display()))
        .env("ALSA_CONFIG_PATH", config)
        .env_remove("PULSE_SINK")
        .env_remove("PULSE_SOURCE")
        .env_remove("DISPLAY")
}

#[track_caller]
pub fn await_that(what: &str, mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !is_so() {
        assert!(Instant::now() < deadline, "waited in vain until {what}");
        sleep(Duration::from_millis(10));
    }
}

pub struct Server {
    pub process: Running,
    folder: PathBuf,
    rate: usize,
    channels: usize,
}

impl Server {
    pub fn start(folder: &Path, format: &str, rate: usize, channels: usize) -> Self {
        let log = folder.join("server.log");
        let map = ["mono", "stereo", "surround-51"][channels.min(3) - 1];
        let socket = format!("socket={}/socket auth-anonymous=1", folder.display());
        let sink = format!("sink_name=null format={format} rate={rate} channel_map={map} norewinds=1");
        let child = confine(&mut Command::new("pulseaudio"), folder)
            .args(["-n", "--daemonize=no", "--exit-idle-time=-1", "--disable-shm=yes", "--use-pid-file=no"])
            .args(["-L", &format!("module-null-sink {sink}")])
            .args(["-L", &format!("module-native-protocol-unix {socket}")])
            .stdout(Stdio::null())
            .stderr(File::create(&log).expect("a scratch file"))
            .spawn()
            .expect("pulseaudio is installed");
        let mut process = Running(child);
        await_that("PulseAudio answers", || {
            assert!(matches!(process.0.try_wait(), Ok(None)), "{:?}", fs::read_to_string(&log));
            let probe =
                confine(&mut Command::new("pactl"), folder).args(["get-sink-volume", "null"]).output();
            probe.expect("pactl is installed").status.success()
        });
        Self { process, folder: folder.into(), rate, channels }
    }

    /// Records until, for a fifth of a second, each channel is a sine of `freq` Hz at its level, and nothing else.
    #[track_caller]
    pub fn await_sine(&self, freq: f64, levels: &[f64]) {
        let mut recorder = Running(
            confine(&mut Command::new("parec"), &self.folder)
                .args(["-d", "null.monitor", "--format=float32le", "--latency-msec=50", "--raw"])
                .args(["--fix-rate", "--fix-channels"])
                .stdout(Stdio::piped())
                .spawn()
                .expect("parec is installed"),
        );
        let (mut bytes, deadline) = (vec![0; 4 * self.channels * self.rate / 5], Instant::now() + PATIENCE);
        loop {
            recorder.0.stdout.as_mut().expect("it is piped").read_exact(&mut bytes).expect("parec records");
            let samples = bytes.as_chunks().0.iter().map(|&bytes| f64::from(f32::from_le_bytes(bytes)));
            let channel = |channel| samples.clone().skip(channel).step_by(self.channels).collect::<Vec<_>>();
            let heard: Vec<_> =
                (0..self.channels).map(|at| fit(&channel(at), freq / self.rate as f64)).collect();
            assert_eq!(heard.len(), levels.len());
            if heard
                .iter()
                .zip(levels)
                .all(|(&(level, rest), wanted)| (level - wanted).abs().max(rest) < 2e-3)
            {
                return;
            }
            assert!(Instant::now() < deadline, "{freq} Hz and the rest are at {heard:?}, not at {levels:?}");
        }
    }
}

/// The amplitude of the sine with `step` cycles a sample, and the greatest difference from it.
fn fit(samples: &[f64], step: f64) -> (f64, f64) {
    let pairs = || samples.iter().zip((0..).map(|at| (TAU * step * f64::from(at)).sin_cos()));
    let scale = 2.0 / samples.len() as f64;
    let (a, b) =
        pairs().fold((0.0, 0.0), |(a, b), (x, (sin, cos))| (a + scale * x * sin, b + scale * x * cos));
    (a.hypot(b), pairs().map(|(x, (sin, cos))| (x - a * sin - b * cos).abs()).fold(0.0, f64::max))
}
