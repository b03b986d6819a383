use std::fmt::{self, Display, Write};

use super::diagram::{Card, Diagram, Source, place_name};

pub(super) fn write(out: &mut String, diagram: &Diagram<'_>) -> fmt::Result {
    let plan = diagram.plan;
    let names = |live: bool| {
        let cards = diagram.cards.iter().filter(move |card| card.step.is_some() == live);
        list(cards.filter_map(|card| card.node.name()).map(Quoted))
    };
    writeln!(out, "{{\n  \"order\": {},\n  \"culled\": {},", names(true), names(false))?;
    writeln!(
        out,
        "  \"slots\": {},\n  \"histories\": {},",
        plan.slots().len() + plan.histories().len(),
        plan.histories().len()
    )?;
    write!(out, "  \"nodes\": [")?;
    for (index, card) in diagram.cards.iter().enumerate() {
        write!(out, "{}\n    ", if index == 0 { "" } else { "," })?;
        write_node(out, diagram, card)?;
    }
    writeln!(out, "\n  ]\n}}")
}

fn write_node(out: &mut String, diagram: &Diagram<'_>, card: &Card<'_>) -> fmt::Result {
    let (title, node_type) = (Quoted(&card.title), Quoted(card.node.node_type().name()));
    write!(out, "{{\"name\": {title}, \"type\": {node_type}, \"detail\": {}", Quoted(card.node.detail()))?;
    let mut reads = card.step.into_iter().flat_map(|step| step.reads());
    let feeds = card.feeds.iter().map(|feed| {
        let source = match feed.source {
            Source::Inline(detail) => format!("\"value\": {}", Quoted(detail)),
            Source::Card { card, output } => {
                let source = &diagram.cards[card];
                let port = source.node.node_type().outputs()[output].name();
                format!("\"from\": {}, \"output\": {}", Quoted(&source.title), Quoted(port))
            }
        };
        let (input, wait) = (Quoted(card.input_name(feed.input)), reads.next().map_or(0, |read| read.wait()));
        format!("{{\"input\": {input}, {source}, \"delayed\": {}, \"wait\": {wait}}}", feed.delayed)
    });
    write!(out, ", \"reads\": {}", list(feeds))?;
    let values = card.step.into_iter().flat_map(|step| step.outputs()).map(|value| {
        let (port, place) = (Quoted(value.port().name()), place_name(value.place()));
        let (class, in_place) = (value.class().0, value.is_in_place());
        format!(
            "{{\"output\": {port}, \"place\": \"{place}\", \"class\": {class}, \"in_place\": {in_place}}}"
        )
    });
    let stride = card.stride.map_or("null".into(), |stride| stride.to_string());
    write!(out, ", \"writes\": {}, \"stride\": {stride}, \"culled\": {}}}", list(values), card.step.is_none())
}

fn list(items: impl Iterator<Item = impl Display>) -> String {
    format!("[{}]", items.map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}

/// A JSON string.
struct Quoted<'a>(&'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for character in self.0.chars() {
            match character {
                '"' | '\\' => write!(f, "\\{character}")?,
                ..' ' => write!(f, "\\u{:04x}", character as u32)?,
                _ => f.write_char(character)?,
            }
        }
        f.write_char('"')
    }
}
