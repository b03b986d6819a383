use std::f64::consts::TAU;

use patchlight_audio::*;
use patchlight_files::Files;

use super::{energy, noise, play};
use crate::listen::*;

#[test]
fn a_convolution_is_the_sum_of_products_with_no_latency() {
    for frames in [1, 64, 65, 961, 4033, 11_000] {
        let (input, response) = (noise(300, 1), noise(2 * frames, 2));
        let sound = Sound::from_samples(&response, 2, RATE).unwrap();
        // The burst comes twice, so that every stage's ring goes round.
        let twice = [&input[..], &[0.0; 8700], &input].concat();
        let result = render(21_000, |patch| play(patch, &twice).convolve(&sound));
        let mut wanted = vec![0.0; 2 * 21_000];
        for (at, &sample) in twice.iter().enumerate().filter(|(_, sample)| **sample != 0.0) {
            wanted[2 * at..]
                .iter_mut()
                .zip(&response)
                .for_each(|(sum, &tap)| *sum += f64::from(sample * tap));
        }
        assert_follows(&result, 3e-5, |at| wanted[at]);
    }
}

#[test]
fn a_response_at_another_rate_keeps_its_gain_and_its_times() {
    let mut response = [0.0; 3000];
    (response[441], response[2205]) = (0.5, 0.25);
    let response = Sound::from_samples(&response, 1, 44_100).unwrap();
    for rate in [22_050, 96_000] {
        let tone = |seconds: f64| (TAU * 1234.0 * seconds).sin();
        let sound = render_at(rate, 9000, |patch| patch.generate(tone).convolve(&response));
        assert_follows(&sound[7000..], 2e-3, |at| {
            let seconds = (7000 + at) as f64 / f64::from(rate);
            0.5 * tone(seconds - 0.01) + 0.25 * tone(seconds - 0.05)
        });
    }
}

#[test]
fn a_file_names_its_response_and_can_normalize_it() {
    let mut wav = std::io::Cursor::new(Vec::new());
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: RATE,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let (mut writer, response) = (hound::WavWriter::new(&mut wav, spec).unwrap(), noise(2000, 3));
    response.iter().for_each(|&sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    let load = |path: &str| {
        let text = format!(
            "kind = 'audio'\noutput = 'room'\nnodes.hit.type = 'impulse'
            nodes.room = {{ type = 'convolve', input = 'hit', path = '{path}', normalize = true }}"
        );
        let files = [("a.toml", text.into_bytes()), ("room.wav", wav.get_ref().clone())];
        Patch::load(&Files::embedded(files), "a.toml")
    };
    let sound = Audio::detached(load("room.wav").unwrap(), RATE).unwrap().1.render(2000);
    let size = energy(&response).sqrt();
    assert_follows(&sound, 1e-6, |at| f64::from(response[at]) / size);
    assert_mentions(&load("hall.wav").unwrap_err().to_string(), &["a.toml:4:", "hall.wav"]);
}

#[test]
fn a_response_that_is_too_long_is_refused_or_in_a_voice_cut_off_with_a_report() {
    let long = |seconds: usize| Sound::from_samples(&noise(seconds * 8000, 1), 1, 8000).unwrap();
    assert_mentions(&refusal(|patch| patch.impulse().convolve(&long(21))), &["20 seconds, not 21"]);
    let patch = patch(|patch| patch.signal(patch.poly("hit", 1, |voice| voice.impulse().convolve(&long(9)))));
    let (mut audio, mut engine) = Audio::detached(patch, 8000).unwrap();
    audio.note_on("hit", Note::A4, 1.0).unwrap();
    let sound = engine.render(70_000);
    assert!(peak(&sound[65_000..65_536]) > 0.9 && peak(&sound[65_536..]) < 1e-5);
    assert_mentions(&audio.take_faults()[0].to_string(), &["cut off"]);
}
