//! Settings, health and metrics.

use patchlight_net::server::{ServerSettings, Tls};

use crate::game::{Host, until};
use crate::player::Player;
use crate::raw::get;

#[test]
fn health_is_for_all_and_metrics_for_the_readers_that_are_named() {
    let host = Host::new(|_| {});
    let _player = Player::guest(&host.url());
    assert!(
        get(&host, "/health", "").starts_with("HTTP/1.1 200 OK")
            && get(&host, "/", "").starts_with("HTTP/1.1 426")
    );
    let page = until("a tick", || {
        Some(get(&host, "/metrics", "")).filter(|page| !page.contains("tick_seconds_count 0"))
    });
    for line in [
        "# TYPE patchlight_players gauge",
        "patchlight_players 1",
        "patchlight_logins_total 1",
        "patchlight_database_up 1",
    ] {
        assert!(page.lines().any(|own| own == line), "{line} is not in {page}");
    }
    let value = |name: &str| page.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    assert_eq!(value("patchlight_tick_seconds_bucket{le=\"+Inf\"}"), value("patchlight_tick_seconds_count"));

    let is_read = |host: &Host, headers| get(host, "/metrics", headers).starts_with("HTTP/1.1 200");
    assert!(
        !is_read(&host, "X-Forwarded-For: 192.0.2.1\r\n"),
        "it is behind a proxy that it does not know of"
    );
    let host = Host::new(|own| {
        (own.proxies, own.metrics_readers) = (vec!["127.0.0.1".into()], vec!["10.0.0.0/8".into()])
    });
    assert!(
        is_read(&host, "X-Forwarded-For: 10.1.2.3\r\n")
            && !is_read(&host, "")
            && !is_read(&host, "X-Forwarded-For: 192.0.2.1\r\n")
    );
}

#[test]
fn a_setting_that_is_wrong_is_named() {
    type Change = fn(&mut ServerSettings);
    let changes: [(Change, &str); 7] = [
        (|own| own.accounts.hash_kib = 19_455, "`hash_kib`"),
        (|own| own.accounts.hash_passes = 1, "`hash_passes`"),
        (|own| own.tick_rate = 0, "`tick_rate`"),
        (|own| own.tick_rate = 120, "`message_rate` has to be 250 or more"),
        (|own| own.view_distance = f32::NAN, "`view_distance`"),
        (|own| own.proxies = vec!["nginx".into()], "`nginx` in `proxies`"),
        (
            |own| own.database = "mysql://root:hunter2@db".into(),
            "the database's URL has to start with `postgres://`",
        ),
    ];
    for (change, start) in changes {
        let error = Host::try_new(change).err().unwrap().to_string();
        assert!(error.starts_with(start), "{error}");
    }
    let host = Host::new(|_| {});
    let error = Host::try_new(|own| own.address = host.server.address()).err().unwrap().to_string();
    assert!(error.starts_with(&format!("cannot listen on {}: ", host.server.address().unwrap())), "{error}");
    assert!(Tls::load("no such.pem", "key.pem").unwrap_err().to_string().starts_with("no such.pem: "));
    let file = tempfile::NamedTempFile::new().unwrap();
    for (content, cause) in [(&b"-\0-\0"[..], "UTF-16"), (&vec![b'-'; 2 << 20], "1 MiB at most")] {
        std::fs::write(&file, content).unwrap();
        assert!(Tls::load(&file, &file).unwrap_err().to_string().contains(cause));
    }
}
