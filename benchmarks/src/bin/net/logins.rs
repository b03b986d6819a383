use std::time::Instant;

use crate::Result;
use crate::bot::{self, Body, Bot, LogIn, Refusal, Register};
use crate::host::Host;

const TRIES: usize = 200;

pub fn wrong_password(login: &str) -> LogIn {
    LogIn { login: login.into(), password: "a wrong guess".into(), device: "d".repeat(48) }
}

pub fn timing_gap() -> Result<f64> {
    let host = Host::start()?;
    bot::run(async {
        let register =
            Register { name: "known".into(), password: "correct horse".into(), ..Register::default() };
        assert!(matches!(Bot::greeted(&host.url).await?.call(register).await?, Body::LoggedIn(_)));
        let mut times = [Vec::new(), Vec::new()];
        for round in 0..TRIES {
            let mut bot = Bot::greeted(&host.url).await?;
            for side in [round % 2, 1 - round % 2] {
                let start = Instant::now();
                let answer = bot.call(wrong_password(["known", "other"][side])).await?;
                times[side].push(start.elapsed().as_secs_f64());
                assert!(matches!(answer, Body::Refused(own) if own.refusal == Refusal::WrongLogin));
            }
        }
        let [known, unknown] =
            times.map(|mut times| *times.select_nth_unstable_by(TRIES / 2, f64::total_cmp).1);
        eprintln!(
            "{:.2} ms for a wrong password, and {:.2} for an unknown account",
            1e3 * known,
            1e3 * unknown
        );
        Ok((known - unknown).abs() / known.min(unknown))
    })
}
