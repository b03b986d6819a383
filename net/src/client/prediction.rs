//! One's own avatar, ahead of the server. Times are seconds of the client's clock.

use std::collections::VecDeque;

use super::Stats;
use crate::{EntityId, Protocol, State};

/// With so many inputs unanswered, the server is taken to be gone, and the avatar stops.
const PENDING_SECONDS: f64 = 3.0;
/// How many ticks' worth of input a slow frame makes up for.
const CATCH_UP: f64 = 4.0;

pub(super) struct Prediction<P: Protocol> {
    period: f64,
    /// When the next input is due.
    due: Option<f64>,
    sequence: u64,
    /// The inputs that the server's state lacks, each with the state that it leads to once that is worked out.
    pending: VecDeque<(u64, P::Input, Option<P::State>)>,
    confirmed: Option<(EntityId, P::State)>,
    /// What is shown: a blend from one state to another, which began at a time and takes a tick.
    glide: Option<(P::State, P::State, f64)>,
    /// When the input that is not shown yet was due.
    pushed: Option<f64>,
}

impl<P: Protocol> Prediction<P> {
    pub fn new(period: f64) -> Self {
        Self {
            period,
            due: None,
            sequence: 0,
            pending: VecDeque::new(),
            confirmed: None,
            glide: None,
            pushed: None,
        }
    }

    pub fn is_due(&self, now: f64) -> bool {
        self.due.is_none_or(|due| due <= now) && (self.pending.len() as f64) * self.period < PENDING_SECONDS
    }

    /// Returns its sequence.
    pub fn push(&mut self, input: P::Input, now: f64) -> u64 {
        let due = self.due.filter(|due| now - due < CATCH_UP * self.period).unwrap_or(now);
        (self.due, self.pushed, self.sequence) = (Some(due + self.period), Some(due), self.sequence + 1);
        self.pending.push_back((self.sequence, input, None));
        self.sequence
    }

    /// They went to a connection that is gone.
    pub fn forget_inputs(&mut self) {
        self.pending.clear();
    }

    /// Takes the server's avatar, which has had the inputs up to `sequence`.
    pub fn confirm(&mut self, sequence: u64, avatar: Option<(EntityId, &P::State)>, stats: &mut Stats) {
        let (id, mut expected) = self.confirmed.take().unzip();
        while let Some((_, _, outcome)) = self.pending.pop_front_if(|pending| pending.0 <= sequence) {
            expected = outcome;
        }
        let state = avatar.map(|avatar| avatar.1);
        if expected.as_ref() != state {
            stats.corrections += u64::from(expected.is_some() && state.is_some());
            self.pending.iter_mut().for_each(|pending| pending.2 = None);
        }
        if id != avatar.map(|avatar| avatar.0) {
            self.glide = None;
        }
        self.confirmed = avatar.map(|(id, state)| (id, state.clone()));
    }

    pub fn show(&mut self, mut step: impl FnMut(&mut P::State, &P::Input), now: f64) -> Option<P::State> {
        let mut goal = &self.confirmed.as_ref()?.1;
        for (_, input, outcome) in &mut self.pending {
            goal = outcome.get_or_insert_with(|| {
                let mut state = goal.clone();
                step(&mut state, input);
                state
            });
        }
        let at = |(from, to, start): &(P::State, P::State, f64), time: f64| match (time - start) / self.period
        {
            1.0.. => to.clone(),
            share => from.blend(to, share.max(0.0) as f32),
        };
        let glide = self.glide.get_or_insert_with(|| (goal.clone(), goal.clone(), now));
        let start = self.pushed.take().unwrap_or(now).max(glide.2);
        if glide.1 != *goal {
            *glide = (at(glide, start), goal.clone(), start);
        }
        Some(at(glide, now))
    }
}
