//! A server in another process, which is this program again.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use patchlight_net::server::{Server, ServerSettings, Throttle};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use tempfile::TempDir;

use crate::Result;
use crate::game::{Crowd, VIEW_DISTANCE};

pub const SERVE: &str = "--serve";

pub struct Host {
    pub url: String,
    child: Child,
    _folder: TempDir,
}

/// The defaults, but for what would keep one address from being a crowd.
pub fn settings() -> ServerSettings {
    let mut settings = ServerSettings::in_process();
    (settings.address, settings.view_distance) = (Some(([127, 0, 0, 1], 0).into()), VIEW_DISTANCE);
    (settings.limits.connections, settings.limits.connections_per_address) = (11_000, 11_000);
    let (own, endless) = (&mut settings.accounts, Throttle::new(1_000_000, Duration::from_secs(1)));
    [own.guesses, own.guesses_by_address, own.guesses_by_login, own.registrations] = [endless; 4];
    settings
}

pub fn serve(database: &str) -> Result<()> {
    let mut settings = settings();
    settings.database = database.into();
    let server = Server::start(settings, Crowd::default())?;
    println!("{}", server.url().ok_or("it does not listen")?);
    Ok(server.wait()?)
}

/// Runs `start` on one core, where all that it starts stays, and then moves this thread to another.
pub fn apart<T>(start: impl FnOnce() -> T) -> Result<T> {
    let allowed = sched_getaffinity(None)?;
    let mut cores = (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core));
    let pin = |core: Option<usize>| -> Result<()> {
        let mut set = CpuSet::new();
        set.set(core.ok_or("this needs two cores")?);
        Ok(sched_setaffinity(None, &set)?)
    };
    pin(cores.next())?;
    let started = start();
    pin(cores.next_back()).map(|()| started)
}

pub fn allow_many_files() -> Result<()> {
    let most = getrlimit(Resource::Nofile).maximum;
    Ok(setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most })?)
}

impl Host {
    /// It has one core, and SQLite on the disk.
    pub fn start() -> Result<Self> {
        let (folder, mut url) = (tempfile::tempdir()?, String::new());
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(SERVE).arg(folder.path().join("accounts.sqlite")).stdout(Stdio::piped());
        let mut child = apart(|| command.spawn())??;
        BufReader::new(child.stdout.take().ok_or("it has no output")?).read_line(&mut url)?;
        Ok(Self { url: url.trim().into(), child, _folder: folder })
    }

    pub fn resident_kib(&self) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).ok_or("there is no VmRSS")?;
        Ok(line.trim_end_matches("kB").trim().parse()?)
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
