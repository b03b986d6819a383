//! Takes each event on the bus to its handlers.

use std::any::Any;

use super::GameLoop;
use crate::events::Envelope;
use crate::{Error, Result};

/// Handlers that send more events than this in one go are taken to be answering each other for ever.
const ECHO_LIMIT: usize = 1_000_000;

impl<Game> GameLoop<Game> {
    pub(super) fn deliver_events(&mut self) -> Result<()> {
        let (mut allowance, mut turns) = (self.shared.events.queue.len() + ECHO_LIMIT, Vec::new());
        while let Some(mut envelope) = self.shared.events.queue.pop() {
            allowance = allowance.checked_sub(1).ok_or_else(|| {
                let last = envelope.message.as_ref().map_or(envelope.kind, |message| message.name());
                Error::Invalid(format!("handlers keep sending each other events; the last was `{last}`"))
            })?;
            self.shared.events.address(&mut envelope, &mut turns)?;
            self.shared.events.is_consumed = false;
            for &(_, id) in &turns {
                if !self.shared.events.is_consumed {
                    self.call_handler(id, &envelope)?;
                }
            }
        }
        Ok(())
    }

    /// An earlier handler may have ended its subscription.
    fn call_handler(&mut self, id: u64, envelope: &Envelope) -> Result<()> {
        let Some(handler) = self.shared.events.handler(id) else { return Ok(()) };
        let (Some(event), Some((scene, index)), Some(mut callback)) =
            (handler.wanted(envelope), self.stage.find(handler.owner), handler.callback.take())
        else {
            return Ok(());
        };
        let outcome = self.shared.run(scene, index, |layer, cx| callback(layer as &mut dyn Any, event, cx));
        if let Some(handler) = self.shared.events.handler(id) {
            handler.callback = Some(callback);
        }
        outcome
    }
}
