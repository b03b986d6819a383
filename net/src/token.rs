//! Secrets that stand for a session, a stay, a device or a mail.

use ring::rand::{SecureRandom, SystemRandom};

pub(crate) fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    SystemRandom::new().fill(&mut bytes).expect("the system has a source of random numbers");
    bytes
}

/// 192 random bits, in hexadecimal.
pub(crate) fn token() -> String {
    random::<24>().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// All that a server keeps of a token.
#[cfg(feature = "server")]
pub(crate) type Digest = [u8; 32];

#[cfg(feature = "server")]
pub(crate) fn digest(token: &str) -> Digest {
    let digest = ring::digest::digest(&ring::digest::SHA256, token.as_bytes());
    std::array::from_fn(|index| digest.as_ref()[index])
}
