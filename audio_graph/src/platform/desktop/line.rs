//! One try at a device. It has a thread of its own, since a driver may hang on opening or on closing.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use cpal::traits::{DeviceTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, StreamConfig};

use super::callback::{Callback, Signs};
use super::stage::Stage;
use super::trouble::Trouble;
use super::{Connection, DeviceSettings, choice, priority, quiet};
use crate::RATES;

pub(super) struct Line {
    pub signs: Arc<Signs>,
    pub trouble: Arc<Trouble>,
    answer: Receiver<Result<Connection, String>>,
    /// Dropping this closes the stream.
    keep_open: mpsc::Sender<()>,
    thread: Option<JoinHandle<()>>,
}

/// What the line's thread needs.
struct Opener {
    settings: DeviceSettings,
    stage: Arc<Stage>,
    signs: Arc<Signs>,
    trouble: Arc<Trouble>,
}

impl Line {
    pub fn dial(settings: &DeviceSettings, stage: &Arc<Stage>) -> Self {
        let (signs, trouble) = (Arc::<Signs>::default(), Arc::<Trouble>::default());
        let opener = Opener {
            settings: settings.clone(),
            stage: stage.clone(),
            signs: signs.clone(),
            trouble: trouble.clone(),
        };
        let ((reply, answer), (keep_open, hung_up)) = (mpsc::channel(), mpsc::channel());
        let work = move || match quiet::here(|| opener.open()) {
            Ok((connection, _stream)) => {
                reply.send(Ok(connection)).ok();
                hung_up.recv().ok();
            }
            Err(reason) => drop(reply.send(Err(reason))),
        };
        let thread = thread::Builder::new().name("sound device".into()).spawn(work).ok();
        Self { signs, trouble, answer, keep_open, thread }
    }

    /// Whether the device opened, if that is known within `patience`. It answers once.
    pub fn answer(&self, patience: Duration) -> Option<Result<Connection, String>> {
        match self.answer.recv_timeout(patience) {
            Ok(answer) => Some(answer),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err("its thread failed".into())),
        }
    }

    /// Returns the thread, which ends when the stream is closed.
    pub fn hang_up(self) -> Option<JoinHandle<()>> {
        self.signs.has_turn.store(false, Ordering::Relaxed);
        drop(self.keep_open);
        self.thread
    }
}

impl Opener {
    fn open(&self) -> Result<(Connection, cpal::Stream), String> {
        let (device, handle) = choice::device(&self.settings)?;
        let (config, format) = choice::config(&handle, &self.settings, self.stage.rate.get().copied())
            .map_err(|error| error.to_string())?;
        let (rate, channels) = (config.sample_rate, usize::from(config.channels));
        if rate == 0 || channels == 0 {
            return Err(format!("it offers {channels} channels at {rate} Hz"));
        }
        let build = match format {
            SampleFormat::F32 => Self::build::<f32>,
            SampleFormat::F64 => Self::build::<f64>,
            SampleFormat::I8 => Self::build::<i8>,
            SampleFormat::I16 => Self::build::<i16>,
            SampleFormat::I24 => Self::build::<cpal::I24>,
            SampleFormat::I32 => Self::build::<i32>,
            SampleFormat::I64 => Self::build::<i64>,
            SampleFormat::U8 => Self::build::<u8>,
            SampleFormat::U16 => Self::build::<u16>,
            SampleFormat::U24 => Self::build::<cpal::U24>,
            SampleFormat::U32 => Self::build::<u32>,
            SampleFormat::U64 => Self::build::<u64>,
            other => return Err(format!("it takes only {other} samples")),
        };
        // Some devices refuse a callback size from the range that they offer.
        let stream = build(self, &handle, config)
            .or_else(|_| build(self, &handle, StreamConfig { buffer_size: BufferSize::Default, ..config }))?;
        stream.play().map_err(|error| error.to_string())?;
        Ok((Connection { device, rate, channels, format: format.to_string() }, stream))
    }

    fn build<S: SizedSample + FromSample<f32>>(
        &self,
        device: &cpal::Device,
        config: StreamConfig,
    ) -> Result<cpal::Stream, String> {
        let (stage, rate) = (self.stage.clone(), config.sample_rate);
        let engine_rate = *stage.rate.get_or_init(|| rate.clamp(*RATES.start(), *RATES.end()));
        let mut callback =
            Callback::new(stage.clone(), self.signs.clone(), engine_rate, rate, config.channels.into())?;
        let mut is_first = true;
        let fill = move |samples: &mut [S], info: &cpal::OutputCallbackInfo| {
            if std::mem::take(&mut is_first) {
                priority::raise();
            }
            let times = info.timestamp();
            callback.fill(samples, times.playback.saturating_duration_since(times.callback));
        };
        let (signs, trouble) = (self.signs.clone(), self.trouble.clone());
        let report = move |error: cpal::Error| {
            stage.underruns.fetch_add((error.kind() == ErrorKind::Xrun).into(), Ordering::Relaxed);
            trouble.note(error, signs.calls.load(Ordering::Relaxed));
        };
        device.build_output_stream(config, fill, report, None).map_err(|error| error.to_string())
    }
}
