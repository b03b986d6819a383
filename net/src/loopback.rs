//! Which connections never leave this machine, and so need no encryption.

use std::net::IpAddr;

/// Whether connecting to this name or address stays on this machine.
///
/// No name is looked up: what a name stands for is up to others, and can change before the next connection.
pub(crate) fn is_this_machine(host: &str) -> bool {
    match host.parse::<IpAddr>().map(|address| address.to_canonical()) {
        // Connecting to `0.0.0.0` reaches this machine, and it is in the URL of a server that listens everywhere.
        Ok(address) => address.is_loopback() || address.is_unspecified(),
        Err(_) => host.eq_ignore_ascii_case("localhost"),
    }
}
