use std::io;
use std::path::Path;
use std::process::ExitCode;

pub type Outcome<T = ()> = Result<T, Failure>;

/// Why the command stops. The kind decides the exit status.
pub enum Failure {
    Input(String),
    Usage(String),
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let (status, message) = match self {
            Self::Input(message) => (1, message),
            Self::Usage(message) => (2, message),
        };
        eprintln!("error: {message}");
        ExitCode::from(status)
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Input(error.to_string())
    }
}

/// Names the file that an error is about.
pub fn at(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::Input(format!("{}: {error}", path.display()))
}
