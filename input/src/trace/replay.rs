use super::Millis;
use crate::{Bindings, EdgeKind, Input, Trace};

impl Trace {
    /// Plays the trace through `bindings`, and yields a line for each edge, in time order: `MS ACTION pressed`,
    /// `repeated` or `released`. A player's action is named as in `2.jump`.
    ///
    /// The clock stops at the last event, so a hold that is due later does not fire.
    pub fn replay<'a>(&'a self, bindings: &Bindings) -> impl Iterator<Item = String> + use<'a> {
        let mut input = Input::new();
        input.bind_all(bindings);
        self.events.iter().flat_map(move |event| {
            input.clear_all();
            input.handle(event);
            lines(&input)
        })
    }
}

/// The edges of all the players in one list. Where times are equal, each one's first releases go before any press.
fn lines(input: &Input) -> Vec<String> {
    let mut lines = Vec::new();
    for controls in input.all_controls() {
        let owner = controls.owner().map(|player| format!("{}.", player.number())).unwrap_or_default();
        let mut last_press = None;
        for edge in controls.edges() {
            if edge.kind() != EdgeKind::Released {
                last_press = Some(edge.time());
            }
            let line = format!("{} {owner}{} {}", Millis(edge.time()), edge.name(), edge.kind());
            lines.push(((edge.time(), last_press == Some(edge.time())), line));
        }
    }
    lines.sort_by_key(|line| line.0);
    lines.into_iter().map(|line| line.1).collect()
}
