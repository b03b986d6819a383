//! Files as other programs write them, files that we refuse, and places in streams.

use super::writers::*;
use super::*;

const LONG_OGG: &[u8] = include_bytes!("long.ogg");
const TONE_MP3: &[u8] = include_bytes!("tone.mp3");

const PAIRS: [(&str, &[u8], f64); 7] = [
    ("RIFX", include_bytes!("pair-rifx.wav"), 1e-3),
    ("RF64", include_bytes!("pair-rf64.wav"), 1e-3),
    ("piped AIFF-C", include_bytes!("pair-piped.aifc"), 1e-3),
    ("Ogg FLAC", include_bytes!("pair.oga"), 1e-3),
    ("A-law", include_bytes!("pair-alaw.wav"), 0.02),
    ("IMA ADPCM", include_bytes!("pair-ima.wav"), 0.04),
    ("Microsoft ADPCM", include_bytes!("pair-ms.wav"), 0.04),
];

/// The first channel of a file that must load with no warning.
#[track_caller]
fn decoded(file: impl Into<Vec<u8>>) -> Vec<f32> {
    let sound = load(file.into()).expect("the file is sound");
    assert_eq!(sound.warnings(), [""; 0]);
    sound.samples_at(sound.rate()).expect("it is in memory").remove(0)
}

fn of_16_bits(values: &[i16]) -> Vec<f32> {
    values.iter().map(|&value| f32::from(value) / 32768.0).collect()
}

/// Plays the stream from places all over it, the last page included.
#[track_caller]
fn assert_streams_as_it_loads(file: &[u8]) -> Result<()> {
    let (loaded, stream) = (load(file.into())?, streamed(file.into()));
    assert_eq!((stream.duration(), stream.warnings()), (loaded.duration(), loaded.warnings()));
    let all = loaded.samples_at(loaded.rate())?.remove(0);
    for place in (1..8).map(|eighth| all.len() * eighth / 8).chain([all.len() - 500]) {
        let (audio, mut engine) = Audio::detached(Patch::new(), loaded.rate())?;
        engine.set_channels(2);
        let time = Duration::from_secs_f64(place as f64 / f64::from(loaded.rate()));
        audio.play(stream.once().skip(time).fade_in(Duration::ZERO))?;
        assert!(channel(&engine.render(500), 0, 2) == all[place..place + 500], "at frame {place}");
    }
    Ok(())
}

#[test]
fn what_sox_ffmpeg_and_flac_write_is_read() -> Result<()> {
    for (name, file, tolerance) in PAIRS {
        let sound = load(file.into())?;
        assert_eq!((sound.rate(), sound.channels(), sound.warnings()), (8000, 2, vec![]), "{name}");
        for (samples, freq) in sound.samples_at(8000)?.iter().zip([200.0, 300.0]) {
            assert!(samples.len() == 600 || name.contains("ADPCM"), "{name}");
            assert_follows(&samples[20..600], tolerance, |frame| sine(freq, 8000)(frame + 20));
        }
    }
    Ok(())
}

#[test]
fn a_wav_file_is_read_whatever_the_size_and_place_of_its_format() {
    // The values are those of G.711.
    let (codes, values) = (chunk(b"data", &[0xff, 0xc8, 0x16]), of_16_bits(&[0, 1372, -12_924]));
    let extensible =
        [&[22, 0, 8, 0, 4, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0x10, 0][..], b"\x80\0\0\xaa\0\x38\x9b\x71"].concat();
    for format in
        [wav_format(7, 1, 8, &[]), wav_format(7, 1, 8, &[0; 4]), wav_format(0xfffe, 1, 8, &extensible)]
    {
        assert_eq!(decoded(riff(&[format.clone(), codes.clone()])), values);
        assert_eq!(decoded(riff(&[codes.clone(), format.clone()])), values);
        let unpadded = codes[..11].to_vec();
        assert_eq!(decoded(riff(&[chunk(b"LIST", b"INFOINAM\xff\0\0\0"), unpadded, format])), values);
    }
    assert_eq!(
        decoded(riff(&[wav_format(1, 2, 12, &[]), chunk(b"data", &[0, 0x40, 0, 0xe0])])),
        [0.5, -0.25]
    );
}

#[test]
fn a_wav_file_whose_recorder_crashed_keeps_its_sound() {
    assert_eq!(decoded(wav_claiming(0, &noise(1, 99), 1, RATE)), noise(1, 99));
}

#[test]
fn adpcm_streams_from_any_place_and_keeps_a_short_last_block() -> Result<()> {
    // Each block has a first sample and a step, and then codes of 0, which add nothing at the smallest step.
    let blocks = (0..400_i16).flat_map(|value| [&value.to_le_bytes()[..], &[0; 254]].concat());
    let data: Vec<u8> = blocks.take(399 * 256 + 14).collect();
    let file = riff(&[wav_format(0x11, 256, 4, &[2, 0, 0xf9, 1]), chunk(b"data", &data)]);
    let values: Vec<i16> = (0..399 * 505 + 21).map(|frame| (frame / 505) as i16).collect();
    assert!(decoded(&file[..]) == of_16_bits(&values));
    assert_streams_as_it_loads(&file)
}

#[test]
fn an_mp3_file_starts_on_time_whatever_surrounds_it() {
    let samples = decoded(TONE_MP3);
    assert_eq!(samples.len(), 48_000);
    assert_follows(&samples[..47_000], 0.01, |frame| 0.95 * sine(100.0, RATE)(frame));

    let broken_tag = [&b"ID3\x03\0\0\0\0\0\x20"[..], &[0xff; 32]].concat();
    let last_tag = [&b"TAG"[..], &TONE_MP3[237..362]].concat();
    assert!(decoded([&broken_tag, TONE_MP3, &last_tag].concat()) == samples);
    assert!(decoded([&[0; 20_000], &TONE_MP3[45..]].concat()) == samples);
    assert!(decoded(riff(&[wav_format(0x55, 1, 0, &[]), chunk(b"data", &TONE_MP3[45..])])) == samples);
}

#[test]
fn an_mp3_file_keeps_its_delay_when_an_editor_has_spoiled_its_tags_checksum() {
    let mut file = SWEEPS[2].1.to_vec();
    let encoder = file.windows(4).position(|word| word == b"LAME").expect("LAME wrote it");
    file[encoder + 15] ^= 1;
    assert!(decoded(file) == decoded(SWEEPS[2].1));
}

#[test]
fn an_mp3_file_of_the_lowest_bit_rate_streams_from_any_place() -> Result<()> {
    assert_streams_as_it_loads(include_bytes!("thin.mp3"))
}

#[test]
fn files_that_were_joined_play_to_the_end() -> Result<()> {
    let (ogg, mp3) = (SWEEPS[1].1, SWEEPS[2].1);
    assert!(decoded(ogg.repeat(2)) == decoded(ogg).repeat(2));
    assert!(decoded(mp3.repeat(2)).len() >= 2 * 66_150);
    assert_streams_as_it_loads(&ogg.repeat(2))?;
    assert_streams_as_it_loads(&mp3.repeat(2))?;

    let mixed = load([ogg, LONG_OGG].concat())?;
    assert_eq!(mixed.duration(), Some(Duration::from_secs(3)));
    assert_mentions(&mixed.warnings()[0], &["different rates"]);
    Ok(())
}

#[test]
fn flac_is_read_when_it_is_old_or_tagged_or_has_a_broken_picture() {
    let old = [&[1000; 16][..], &[1016; 32], &[1048; 16], &[1064; 32]].concat();
    assert_eq!(decoded(include_bytes!("old.flac")), of_16_bits(&old));

    let flac = Flac::new(1..9, 100);
    let (file, picture) = (flac.bytes(), [6, 0, 0, 8, 0, 0, 0, 3, 0xff, 0xff, 0xff, 0xff]);
    assert_eq!(decoded([&file[..42], &picture, &file[42..]].concat()), flac.samples());
    assert_eq!(
        decoded([&b"ID3\x04\0\0\0\0\0\x01x"[..], &file, b"TAG", &[b' '; 125]].concat()),
        flac.samples()
    );
    assert_eq!(decoded([&file[..8], &[0, 7], &file[10..]].concat()), flac.samples());
}

#[test]
fn flac_whose_start_was_cut_off_streams_from_any_place() -> Result<()> {
    let flac = Flac { first_number: 50, claimed_frames: 250_000, ..Flac::new(0..200, 1000) };
    assert!(decoded(flac.bytes()) == flac.samples());
    assert_streams_as_it_loads(&flac.bytes())
}

#[test]
fn an_ogg_that_was_cut_streams_from_any_place_with_no_warning() -> Result<()> {
    // The lengths are those that ffmpeg decodes.
    for (file, frames) in
        [(&include_bytes!("trimmed.ogg")[..], 176_400), (include_bytes!("repaged.ogg"), 88_320)]
    {
        assert_eq!(decoded(file).len(), frames);
        assert_streams_as_it_loads(file)?;
    }
    Ok(())
}

#[test]
fn an_oggs_timestamps_may_start_anywhere_and_waver() -> Result<()> {
    let (whole, pages) = (decoded(LONG_OGG), ogg_pages(LONG_OGG));
    assert_eq!(whole.len(), 160_000);
    let (all, middle) = (2..pages.len(), 3..4);
    for (moved, frames) in
        [(all.clone(), 0), (all.clone(), 1 << 33), (all, -3000), (middle.clone(), -300), (middle, 300)]
    {
        let mut pages = pages.clone();
        pages[moved].iter_mut().for_each(|page| delay_page(page, frames));
        let file = ogg(pages);
        assert!(decoded(&file[..]) == whole, "moved by {frames}");
        assert_streams_as_it_loads(&file)?;
    }
    Ok(())
}

#[test]
fn an_ogg_that_has_lost_a_page_says_so_and_streams_from_any_place() -> Result<()> {
    let mut pages = ogg_pages(include_bytes!("repaged.ogg"));
    pages.remove(4);
    assert_mentions(&load(pages.concat())?.warnings()[0], &["missing"]);
    assert_streams_as_it_loads(&pages.concat())
}

#[test]
fn a_codec_that_is_not_read_is_named_with_what_to_do() {
    let in_wav = |tag| riff(&[wav_format(tag, 65, 0, &[]), chunk(b"data", &[0; 65])]);
    let mut mace = PAIRS[2].1.to_vec();
    let codec = mace.windows(4).position(|word| word == b"fl32").expect("it holds floats");
    mace[codec..codec + 4].copy_from_slice(b"MAC3");
    for (file, name) in [
        (include_bytes!("opus.ogg").to_vec(), "Opus"),
        (in_wav(0x31), "GSM"),
        (in_wav(0x161), "WMA"),
        (in_wav(0x1234), "0x1234"),
        (mace, "MAC3"),
        ([&[0xff, 0xfd, 0x90, 0x04][..], &[0; 518]].concat().repeat(9), "MP2"),
        ([&[0xff, 0xfb, 0x00, 0x44][..], &[0; 1302]].concat().repeat(9), "free-format MP3"),
        (b"caff\0\x01\0\0desc\0\0\0\0\0\0\0\x20".to_vec(), "CAF"),
        (b"riff\x2e\x91\xcf\x11\xa5\xd6\x28\xdb\x04\xc1\0\0".to_vec(), "W64"),
    ] {
        assert_mentions(&load(file).unwrap_err().to_string(), &["a.wav", name, "export it as", "Ogg Vorbis"]);
    }
}

#[test]
fn a_small_file_of_hours_is_refused_before_it_is_decoded_and_can_be_streamed() {
    let file = Flac { claimed_frames: 0, ..Flac::new([0; 10_000], 57_600) }.bytes();
    let counted = allocation_counter::measure(|| {
        assert_mentions(&load(file.clone()).unwrap_err().to_string(), &["a.wav", "2.1 GiB", "stream it"]);
        assert_eq!(streamed(file.clone()).duration(), Some(Duration::from_secs(12_000)));
    });
    assert!(counted.bytes_max < 4 << 20, "{counted:?}");
}

#[test]
fn the_streams_that_voices_have_to_load_count_towards_the_limit_once_each() {
    // It takes 659 MiB once it is loaded.
    let file = Flac { claimed_frames: 0, ..Flac::new([0; 3000], 57_600) }.bytes();
    let (first, second) = (streamed(file.clone()), streamed(file));
    let keys = |sounds: [&Sound; 2]| {
        patch(|patch| {
            patch.signal(patch.poly("keys", 8, |voice| voice.sum(sounds.map(|sound| voice.sample(sound)))))
        })
    };
    let counted = allocation_counter::measure(|| {
        assert!(keys([&first, &first]).plan().is_ok());
        assert!(patch(|patch| patch.sample(&first) + patch.sample(&second)).plan().is_ok());
        let message = Audio::detached(keys([&first, &second]), RATE).unwrap_err().to_string();
        assert_mentions(&message, &["sample", "659.18 MiB", "loads it whole", "1.29 GiB", "limit is 1 GiB"]);
    });
    assert!(counted.bytes_max < 8 << 20, "{counted:?}");
}

#[test]
fn a_header_that_claims_billions_of_frames_gets_no_memory_for_them() {
    let flac = Flac { claimed_frames: (1 << 36) - 1, ..Flac::new([1], 100) }.bytes();
    for file in [flac, wav_claiming(0x7000_0000, &[0.5; 100], 1, RATE)] {
        let counted = allocation_counter::measure(|| {
            let sound = load(file).expect("it has some sound");
            assert_eq!(sound.duration(), Some(Duration::from_secs_f64(100.0 / 48_000.0)));
            assert_mentions(&sound.warnings()[0], &["cut short"]);
        });
        assert!(counted.bytes_max < 1 << 20, "{counted:?}");
    }
}

#[test]
fn a_conversion_that_would_take_gigabytes_is_refused() -> Result<()> {
    let slow = Sound::from_samples(&vec![0.0; 2_000_000], 1, 1000)?;
    assert_mentions(&slow.samples_at(192_000).unwrap_err().to_string(), &["1 GiB", "192000"]);
    Ok(())
}

#[test]
fn vorbis_codebooks_of_gigabytes_are_refused() {
    let mut pages = ogg_pages(LONG_OGG);
    let first = pages[1].windows(3).position(|word| word == b"BCV").expect("it has a codebook");
    pages[1][first + 3..first + 8].copy_from_slice(&[0xff; 5]);
    assert_mentions(&load(ogg(pages)).unwrap_err().to_string(), &["a.wav", "codebooks", "32 MiB"]);
}

#[test]
fn a_packet_that_overflows_the_decoder_does_not_end_the_program() -> Result<()> {
    let sound = load(include_bytes!("overflow.flac").into())?;
    assert_eq!(sound.samples_at(RATE)?[0].len(), 600);
    Ok(())
}

#[test]
fn a_damaged_packet_is_silent_and_keeps_its_length() -> Result<()> {
    let (pages, mut damaged) = (ogg_pages(PAIRS[3].1), 0);
    let last = pages.len() - 1;
    for at in 50..pages[last].len() {
        let mut pages = pages.clone();
        pages[last][at] = 0x7f;
        let sound = load(ogg(pages))?;
        if !sound.warnings().is_empty() {
            assert_mentions(&sound.warnings()[0], &["damaged"]);
            assert_eq!(sound.samples_at(8000)?, [[0.0; 600]; 2]);
            damaged += 1;
        }
    }
    assert!(damaged > 0);
    Ok(())
}

#[test]
fn a_file_with_random_mistakes_is_refused_or_gives_finite_samples() {
    const ROUNDS: usize = 40;
    let flac = Flac::new(0..20, 500).bytes();
    let others =
        [TONE_MP3, include_bytes!("intro.ogg"), include_bytes!("old.flac"), &flac, &SWEEPS[0].1[..3000]];
    let (mut random, mut loaded) = (fastrand::Rng::with_seed(14), 0);
    for original in PAIRS.map(|pair| pair.1).into_iter().chain(others) {
        for _ in 0..ROUNDS {
            let is_ogg = original.starts_with(b"OggS");
            let mut parts = if is_ogg { ogg_pages(original) } else { vec![original.to_vec()] };
            for _ in 0..random.usize(1..4) {
                let part = random.choice(&mut parts).expect("there is a part");
                let reach = part.len().min(if random.bool() { 64 } else { usize::MAX });
                part[random.usize(..reach)] = [0, 0xff, random.u8(..)][random.usize(..3)];
            }
            let mut file = if is_ogg { ogg(parts) } else { parts.concat() };
            file.truncate(random.usize(..4 * file.len()));
            if let Ok(sound) = load(file) {
                let samples = sound.samples_at(sound.rate().clamp(*RATES.start(), *RATES.end()));
                assert!(samples.expect("it is small").concat().iter().all(|sample| sample.is_finite()));
                loaded += 1;
            }
        }
    }
    assert!(loaded > 4 * ROUNDS);
}
