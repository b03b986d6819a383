use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use patchlight_net::Message;

use crate::Result;
use crate::bot::{self, Bot};
use crate::game::{Echo, ToClient};
use crate::host::Host;

const CONNECTIONS: usize = 10_000;
/// Close to the limit.
const LARGE: usize = 64_000;

/// All of the server's resident memory counts, and not only its growth.
pub fn kib_per_connection() -> Result<f64> {
    let host = Host::start()?;
    let empty = host.resident_kib()?;
    bot::run(async {
        let join = async |_| {
            let (mut bot, echo) = (Bot::guest(&host.url).await?, Echo { number: 1, padding: vec![7; LARGE] });
            bot.tell(echo.clone()).await?;
            assert!(ToClient::decode(&bot.next_payload().await?)? == echo.into());
            Result::Ok(tokio::task::spawn_local(bot.idle()))
        };
        let bots: Vec<_> = stream::iter(0..CONNECTIONS).map(join).buffer_unordered(24).try_collect().await?;
        tokio::time::sleep(Duration::from_secs(4)).await;
        let resident = host.resident_kib()?;
        assert!(bots.iter().all(|bot| !bot.is_finished()), "a connection was dropped");
        eprintln!("{:.1} MiB, and {:.1} with no connection", resident / 1024.0, empty / 1024.0);
        Ok(resident / CONNECTIONS as f64)
    })
}
