//! Secrets that stand for a session, a stay, a device or a mail.

pub(crate) fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a source of random numbers");
    bytes
}

/// 192 random bits, in hexadecimal.
pub(crate) fn token() -> String {
    random::<24>().iter().map(|byte| format!("{byte:02x}")).collect()
}
