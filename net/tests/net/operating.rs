//! Settings, health and metrics.

use std::net::TcpStream;

use patchlight_net::server::{ServerSettings, Tls};

use crate::game::{Host, until};
use crate::player::Player;
use crate::raw::{get, get_from};

#[test]
fn health_is_for_all_and_metrics_have_a_port_of_their_own() {
    let host = Host::new(|own| own.metrics_address = own.address);
    let own_port = || TcpStream::connect(host.server.metrics_address().unwrap()).unwrap();
    let _player = Player::guest(&host.url());
    assert!(
        get(&host, "/health", "").starts_with("HTTP/1.1 200 OK")
            && get(&host, "/", "").starts_with("HTTP/1.1 426")
    );
    let page = until("a tick", || {
        Some(get_from(own_port(), "/metrics", "")).filter(|page| !page.contains("tick_seconds_count 0"))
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

    assert!(get_from(own_port(), "/health", "").starts_with("HTTP/1.1 200"));
    let upgrade = tungstenite::client(host.url(), own_port()).err().unwrap().to_string();
    assert!(upgrade.contains("404"), "no player gets in there: {upgrade}");
}

#[test]
fn on_the_players_port_metrics_are_only_for_readers_that_are_named_and_are_no_proxy() {
    let is_read = |host: &Host, headers| get(host, "/metrics", headers).starts_with("HTTP/1.1 200");
    let host_with = |proxies: &[&str], readers: Option<&str>| {
        Host::new(|own| {
            own.proxies = proxies.iter().map(|&proxy| proxy.into()).collect();
            own.metrics_readers.extend(readers.map(String::from));
        })
    };
    // A proxy on this machine may add no header, or pass on what a visitor has made up.
    for host in [host_with(&[], None), host_with(&["127.0.0.1"], None)] {
        for headers in
            ["", "X-Forwarded-For: 127.0.0.2\r\n", "X-Forwarded-For: ::1\r\n", "X-Real-IP: 192.0.2.1\r\n"]
        {
            assert!(!is_read(&host, headers), "{headers}");
        }
    }
    let host = host_with(&[], Some("127.0.0.0/8"));
    assert!(is_read(&host, "") && !is_read(&host, "X-Forwarded-For: 192.0.2.1\r\n"));
    let host = host_with(&["127.0.0.1"], Some("127.0.0.0/8"));
    assert!(!is_read(&host, "") && is_read(&host, "X-Forwarded-For: 127.0.0.2\r\n"));
    let host = host_with(&["127.0.0.1"], Some("10.0.0.0/8"));
    assert!(
        is_read(&host, "X-Forwarded-For: 10.1.2.3\r\n") && !is_read(&host, "X-Forwarded-For: 192.0.2.1\r\n")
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
}

#[test]
fn a_certificate_and_its_key_load_from_files_with_a_byte_order_mark() {
    let (made, file) = (
        rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap(),
        tempfile::NamedTempFile::new().unwrap(),
    );
    let text =
        format!("\u{feff}{}{}", made.cert.pem(), made.signing_key.serialize_pem()).replace('\n', "\r\n");
    for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        std::fs::write(&file, bytes).unwrap();
        Tls::load(&file, &file).unwrap();
    }
    std::fs::write(&file, made.cert.der()).unwrap();
    let error = Tls::load(&file, &file).unwrap_err().to_string();
    assert!(error.starts_with(&file.path().display().to_string()), "{error}");
}
