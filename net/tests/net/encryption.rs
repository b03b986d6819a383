//! Nothing goes unencrypted to another machine unless the game asks for it.
//!
//! No test here can reach another machine, even if what it tests is broken.

use std::io::{Read, Write};
use std::net::TcpListener;

use patchlight_net::server::{ServerSettings, Tls};
use patchlight_net::{Client, ClientSettings};

use crate::databases::Db;
use crate::game::{Host, Meadow};
use crate::player::Player;

#[path = "../../src/loopback.rs"]
mod loopback;

/// The library takes this for a name, and so for another machine. The system reads it as 127.0.0.1, with no lookup.
const ELSEWHERE: &str = "127.1";

#[test]
fn only_loopback_addresses_and_localhost_count_as_this_machine() {
    for host in
        ["localhost", "LocalHost", "127.0.0.1", "127.8.9.10", "::1", "::ffff:127.0.0.1", "0.0.0.0", "::"]
    {
        assert!(loopback::is_this_machine(host), "{host}");
    }
    let names = ["example.test", "localhost.example.test", "127.0.0.1.example.test", "mylocalhost", ""];
    for host in
        names.into_iter().chain(["192.0.2.1", "10.0.0.1", "192.168.1.2", "2001:db8::1", "::ffff:192.0.2.1"])
    {
        assert!(!loopback::is_this_machine(host), "{host}");
    }
}

#[test]
fn a_client_takes_ws_to_another_machine_only_if_its_settings_say_so() {
    let (host, mut settings) = (Host::new(|_| {}), ClientSettings::default());
    let url = host.url().replace("127.0.0.1", ELSEWHERE);
    for url in [url.clone(), url.replace("//", "//localhost@")] {
        assert_eq!(
            Client::<Meadow>::connect(&url, settings.clone()).unwrap_err().to_string(),
            "`ws://` would send passwords and sessions to 127.1 unencrypted; use `wss://`, \
            or set `ClientSettings::allows_unencrypted` if you trust the network"
        );
    }
    assert!(Client::<Meadow>::connect(&url.replace("ws:", "wss:"), settings.clone()).is_ok());
    settings.allows_unencrypted = true;
    Player::with(&url, settings).after(|_| {}, "Connected").register_as("Ada");
    Player::connected(&host.url().replace("127.0.0.1", "localhost"));
}

#[test]
fn a_server_listens_to_other_machines_only_with_tls_or_if_its_settings_say_so() {
    // The database is opened before any socket, so a server that passes the check stops there.
    let is_refused = |address: &str, change: &dyn Fn(&mut ServerSettings)| {
        let outcome = Host::try_new(|own| {
            own.address = address.parse().ok();
            own.database = "none://".into();
            change(own);
        });
        let error = outcome.err().unwrap().to_string();
        assert!(
            error.contains("`ServerSettings::allows_unencrypted`") != error.contains("database's URL"),
            "{error}"
        );
        error.starts_with("`address`")
    };
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let tls = Tls::from_pem(&made.cert.pem(), &made.signing_key.serialize_pem()).unwrap();
    for address in ["0.0.0.0:0", "[::]:0", "192.0.2.1:0"] {
        assert!(is_refused(address, &|_| {}));
        assert!(!is_refused(address, &|own| own.allows_unencrypted = true));
        assert!(!is_refused(address, &|own| own.tls = Some(tls.clone())));
    }
    assert!(!is_refused("127.0.0.1:0", &|_| {}) && !is_refused("[::1]:0", &|_| {}));
}

#[test]
fn postgres_on_another_machine_hears_nothing_but_the_request_for_tls_if_it_declines_that() {
    let urls = [
        "postgres://user:sesame@ELSEWHERE:PORT/game",
        "postgres://user:sesame@ELSEWHERE:PORT/game?sslmode=prefer",
        "postgres://user:sesame@/game?host=ELSEWHERE&port=PORT",
        "postgres://user:a?sslmode=disable&b@ELSEWHERE:PORT/game",
        "postgres://user:sesame@127.0.0.1:PORT,ELSEWHERE:PORT/game",
    ];
    for url in urls {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port().to_string();
        let mock = std::thread::spawn(move || {
            let (mut socket, mut heard) = (listener.accept().unwrap().0, vec![0; 8]);
            drop(listener);
            socket.read_exact(&mut heard).unwrap();
            socket.write_all(b"N").unwrap();
            socket.read_to_end(&mut heard).ok();
            heard
        });
        let database = url.replace("ELSEWHERE", ELSEWHERE).replace("PORT", &port);
        let error = Host::try_new(|own| own.database = database.into()).err().unwrap().to_string();
        // The protocol's SSLRequest: its length, and the code 1234, 5679.
        assert_eq!(mock.join().unwrap(), [0, 0, 0, 8, 4, 210, 22, 47], "{url}");
        // With two hosts, the error is that of the last, which finds the mock gone.
        assert!(url.contains(',') || error.contains("`sslmode=disable`"), "{error}");
        assert!(!error.contains("sesame"));
    }
}

#[test]
fn postgres_is_verified_against_a_private_authority_and_its_name() {
    let (db, scratch) = (Db::postgres(), tempfile::tempdir().unwrap());
    let Db::Postgres(address, name) = &db else { unreachable!() };
    let folder = scratch.path().display();
    let authority = std::env::var("PATCHLIGHT_TEST_POSTGRES_AUTHORITY").unwrap();
    std::fs::copy(&authority, format!("{folder}/our authority.pem")).unwrap();
    let other = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    std::fs::write(format!("{folder}/other.pem"), other.cert.pem()).unwrap();

    // Windows's own verifier gives only a number.
    let untrusted = if cfg!(windows) { "invalid peer certificate" } else { "UnknownIssuer" };
    let cases = [
        ("localhost", format!("sslrootcert={folder}/our%20authority.pem"), Ok("t")),
        ("localhost", format!("sslmode=verify-full&sslrootcert={authority}"), Ok("t")),
        ("localhost", format!("sslrootcert={authority}&sslmode=require&hostaddr=127.0.0.1"), Ok("t")),
        ("localhost", String::new(), Ok("f")),
        (ELSEWHERE, "sslmode=disable".into(), Ok("f")),
        ("localhost", "sslmode=require".into(), Err(untrusted)),
        ("localhost", "sslrootcert=system".into(), Err("`sslrootcert=FILE`")),
        ("localhost", format!("sslrootcert={folder}/other.pem"), Err("UnknownIssuer")),
        ("127.0.0.1", format!("sslrootcert={authority}"), Err("not valid for name")),
        ("localhost", format!("sslrootcert={folder}/none.pem"), Err("none.pem: no such file")),
    ];
    for (case, (machine, query, expected)) in cases.into_iter().enumerate() {
        let url = format!(
            "postgres://patchlight@{machine}:{}/{name}?application_name=case{case}&{query}",
            address.port()
        );
        match (Host::try_new(|own| own.database = url.as_str().into()), expected) {
            (Ok(host), Ok(uses_tls)) => {
                assert_eq!(Player::guest(&host.url()).keep("gold", "1"), "saved gold=1");
                let select = "SELECT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)";
                assert_eq!(
                    db.query(&format!("{select} WHERE application_name = 'case{case}'")),
                    uses_tls,
                    "{url}"
                );
            }
            (Err(error), Err(cause)) => assert!(error.to_string().contains(cause), "{url}: {error}"),
            (outcome, _) => panic!("{url}: {:?}", outcome.err()),
        }
    }
}
