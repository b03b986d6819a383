//! The entities that have `tick`, in a list that a tick goes through with no look-up.

use hecs::Entity;

use super::Scripts;
use super::callbacks::Callback;
use super::tasks::Role;

#[derive(Default)]
pub(super) struct Tickers {
    /// By age, unless `is_unsorted`. Each entity's `Running` has its place here.
    pub list: Vec<Ticker>,
    is_unsorted: bool,
    /// How many have left since the list was last tidied.
    gaps: usize,
}

pub(super) struct Ticker {
    serial: u64,
    /// It is nothing for a gap.
    entity: Option<Entity>,
    /// It is nothing while the entity is paused, its script is stopped, or its last `tick` waits.
    pub callback: Option<Callback>,
}

impl Tickers {
    pub fn remove(&mut self, place: usize) {
        self.list[place].entity = None;
        self.list[place].callback = None;
        self.gaps += 1;
    }
}

impl Scripts {
    /// Has to follow each change to an entity's module, to its state, or to whether its `tick` waits.
    pub(super) fn update_ticker(&mut self, entity: Entity) {
        let (Some(running), tickers) = (self.running.get_mut(&entity), &mut self.tickers) else { return };
        let callback = Callback::of(running, entity, Role::Tick, |module| &module.tick);
        let callback = callback.filter(|_| running.is_active && !running.waits_in(Role::Tick));
        if let Some(place) = running.ticker {
            tickers.list[place].callback = callback;
        } else if callback.is_some() {
            tickers.is_unsorted |= tickers.list.last().is_some_and(|last| last.serial > running.serial);
            running.ticker = Some(tickers.list.len());
            tickers.list.push(Ticker { serial: running.serial, entity: Some(entity), callback });
        }
    }

    /// Before a round of ticks, in which no place may change.
    pub(super) fn tidy_tickers(&mut self) {
        let Tickers { list, is_unsorted, gaps } = &mut self.tickers;
        if std::mem::take(is_unsorted) || *gaps > list.len() / 4 {
            *gaps = 0;
            list.retain(|ticker| ticker.entity.is_some());
            list.sort_by_key(|ticker| ticker.serial);
            for (place, ticker) in list.iter().enumerate() {
                if let Some(running) = ticker.entity.and_then(|entity| self.running.get_mut(&entity)) {
                    running.ticker = Some(place);
                }
            }
        }
    }
}
