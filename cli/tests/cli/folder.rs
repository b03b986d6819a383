//! A scratch folder to run the command in.

use std::path::PathBuf;
use std::process::Command;

pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub errors: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().expect("a scratch folder"));
        files.iter().for_each(|(name, content)| folder.write(name, content));
        folder
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).expect("a scratch file");
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_patchlight"));
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Ran {
        let done = self.command(arguments).output().expect("the command starts");
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let ran = Ran {
            status: done.status.code().unwrap_or(-1),
            out: text(&done.stdout),
            errors: text(&done.stderr),
        };
        assert_eq!(ran.status, status, "{arguments}: {}", ran.errors);
        ran
    }

    /// The sample rate, the channels and the samples of a float WAV file.
    pub fn wav(&self, name: &str) -> (u32, u16, Vec<f32>) {
        let reader = hound::WavReader::open(self.path(name)).expect("a WAV file");
        let spec = reader.spec();
        (
            spec.sample_rate,
            spec.channels,
            reader.into_samples().map(|sample| sample.expect("floats")).collect(),
        )
    }
}
