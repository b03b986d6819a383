//! The size of a Vorbis decoder's tables. A header of 4 KB can ask for 4 GB of them.

use std::io;

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_VORBIS;
use symphonia::core::io::{BitReaderRtl, ReadBitsRtl};

/// The most numbers in all the codebooks of a file: 32 MiB.
const VALUE_LIMIT: u64 = 1 << 23;

/// The codebooks follow the identification header, and the type and signature of the setup header.
const CODEBOOKS_AT: usize = 30 + 7;

pub(super) fn check_size(codec: &AudioCodecParameters) -> Result<(), String> {
    if codec.codec != CODEC_ID_VORBIS {
        return Ok(());
    }
    let headers = codec.extra_data.as_deref().unwrap_or_default();
    match fit(&mut BitReaderRtl::new(headers.get(CODEBOOKS_AT..).unwrap_or_default())) {
        Ok(true) => Ok(()),
        Ok(false) => Err("its Vorbis codebooks take more than the limit of 32 MiB".into()),
        Err(_) => Err("its Vorbis header is damaged".into()),
    }
}

/// Steps over each codebook, as section 3.2.1 of the Vorbis specification lays them out.
fn fit(bits: &mut BitReaderRtl<'_>) -> io::Result<bool> {
    let mut values = 0;
    for _ in 0..=bits.read_bits_leq32(8)? {
        let _signature = bits.read_bits_leq32(24)?;
        let (dimensions, entries) = (bits.read_bits_leq32(16)?, bits.read_bits_leq32(24)?);
        let size = u64::from(entries) * u64::from(dimensions);
        values += size;
        if values > VALUE_LIMIT {
            return Ok(false);
        }
        skip_code_lengths(bits, entries)?;
        let stored_values = match bits.read_bits_leq32(4)? {
            0 => continue,
            // The greatest number whose power by the dimensions is within the entries.
            1 => (1..=entries)
                .take_while(|root| root.checked_pow(dimensions).is_some_and(|power| power <= entries))
                .count() as u32,
            _ => size as u32,
        };
        bits.ignore_bits(64)?;
        let value_bits = bits.read_bits_leq32(4)? + 1;
        bits.ignore_bits(1 + stored_values * value_bits)?;
    }
    Ok(true)
}

fn skip_code_lengths(bits: &mut BitReaderRtl<'_>, entries: u32) -> io::Result<()> {
    let is_ordered = bits.read_bool()?;
    if is_ordered {
        bits.ignore_bits(5)?;
        let mut left = entries;
        while left > 0 {
            left = left.saturating_sub(bits.read_bits_leq32(left.ilog2() + 1)?);
        }
        return Ok(());
    }
    let is_sparse = bits.read_bool()?;
    for _ in 0..entries {
        if !is_sparse || bits.read_bool()? {
            bits.ignore_bits(5)?;
        }
    }
    Ok(())
}
