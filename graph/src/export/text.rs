use std::fmt::{Result, Write};

use super::diagram::{Diagram, place_name};

pub(super) fn write(out: &mut String, diagram: &Diagram<'_>) -> Result {
    let (live, culled): (Vec<_>, Vec<_>) = diagram.cards.iter().partition(|card| card.step.is_some());
    let plan = diagram.plan;
    writeln!(
        out,
        "steps: {}, slots: {}, histories: {}",
        live.len(),
        plan.slots().len() + plan.histories().len(),
        plan.histories().len()
    )?;
    let width = live.iter().map(|card| card.title.chars().count()).max().unwrap_or(0).min(32);
    for card in live {
        write!(out, "  {:width$}  {}", card.title, card.subtitle())?;
        let inputs = card.feeds.chunk_by(|a, b| a.input == b.input).map(|feeds| {
            let sources: Vec<_> = feeds.iter().map(|feed| diagram.describe(feed)).collect();
            format!("{} = {}", card.input_name(feeds[0].input), sources.join(" + "))
        });
        if !card.feeds.is_empty() {
            write!(out, " ({})", inputs.collect::<Vec<_>>().join(", "))?;
        }
        for (index, value) in card.step.iter().flat_map(|step| step.outputs()).enumerate() {
            let note = if value.is_in_place() { " in place" } else { "" };
            write!(out, "{} {}{note}", if index == 0 { " ->" } else { "," }, place_name(value.place()))?;
        }
        if let Some(stride) = card.stride {
            write!(out, " [loop, stride {stride}]")?;
        }
        writeln!(out)?;
    }
    if !culled.is_empty() {
        writeln!(
            out,
            "culled: {}",
            culled.iter().map(|card| card.title.as_str()).collect::<Vec<_>>().join(", ")
        )?;
    }
    Ok(())
}
