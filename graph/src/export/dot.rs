use std::fmt::{Result, Write};

use super::diagram::{Diagram, Source, place_name};

pub(super) fn write(out: &mut String, diagram: &Diagram<'_>) -> Result {
    writeln!(out, "digraph plan {{\n  rankdir=LR;\n  node [shape=box, style=rounded];")?;
    for card in &diagram.cards {
        let inline = card.feeds.iter().filter(|feed| matches!(feed.source, Source::Inline(_)));
        let mut lines = vec![card.title.clone(), card.subtitle()];
        lines.extend(
            inline.map(|feed| format!("{} = {}", card.input_name(feed.input), diagram.describe(feed))),
        );
        lines.extend(card.step.iter().flat_map(|step| step.outputs()).map(|value| place_name(value.place())));
        let style = if card.step.is_some() { "" } else { ", color=gray, fontcolor=gray" };
        writeln!(out, "  {} [label={}{style}];", quote(&card.title), quote(&lines.join("\n")))?;
    }
    for card in &diagram.cards {
        for feed in &card.feeds {
            let Source::Card { card: source, output } = feed.source else { continue };
            let (source, input) = (&diagram.cards[source], card.input_name(feed.input));
            write!(out, "  {} -> {} [label={}", quote(&source.title), quote(&card.title), quote(input))?;
            if let outputs @ [_, _, ..] = source.node.node_type().outputs() {
                write!(out, ", taillabel={}", quote(outputs[output].name()))?;
            }
            writeln!(out, "{}];", if feed.delayed { ", style=dashed, constraint=false" } else { "" })?;
        }
    }
    writeln!(out, "}}")
}

fn quote(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    format!("\"{}\"", escaped.replace(char::is_control, " "))
}
