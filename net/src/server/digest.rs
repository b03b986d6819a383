/// All that a server keeps of a token.
pub(crate) type Digest = [u8; 32];

pub(crate) fn digest(token: &str) -> Digest {
    let digest = ring::digest::digest(&ring::digest::SHA256, token.as_bytes());
    std::array::from_fn(|index| digest.as_ref()[index])
}
