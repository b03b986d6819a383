//! What every export shows: the nodes that run, the named ones that were culled, and the edges between them.

use foldhash::HashSet;

use crate::compile::order;
use crate::compile::wiring::Wiring;
use crate::shape::Ends;
use crate::{NodeRef, Place, Plan, Step};

pub(super) struct Diagram<'a> {
    pub plan: &'a Plan,
    /// Steps first, in order, and then culled nodes. Only an edge that closes a loop points backwards.
    pub cards: Vec<Card<'a>>,
}

pub(super) struct Card<'a> {
    pub node: NodeRef<'a>,
    /// The name, or the type and a number, such as `gain.3`. No name holds a dot, so it is unique.
    pub title: String,
    /// None if the node is culled.
    pub step: Option<Step<'a>>,
    pub stride: Option<usize>,
    pub is_root: bool,
    pub feeds: Vec<Feed<'a>>,
}

/// One thing that arrives at a card.
pub(super) struct Feed<'a> {
    pub input: usize,
    pub source: Source<'a>,
    pub delayed: bool,
}

pub(super) enum Source<'a> {
    Card {
        card: usize,
        output: usize,
    },
    /// An unnamed node that reads nothing and is all detail, such as a number. It is shown in its reader.
    Inline(&'a str),
}

impl<'a> Diagram<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let wiring = Wiring::gather(&plan.shape);
        let mut culled: Vec<_> = plan.culled().filter(|node| node.name().is_some()).collect();
        culled.sort_by_key(|node| node.name());
        let roots: Vec<u32> = plan.roots().map(Step::node).chain(culled).map(|node| node.index).collect();
        let live = || plan.steps().map(|step| step.node().index).collect();
        let nodes = order::sort(&plan.shape, &wiring, &roots).map_or_else(|_| live(), |order| order.nodes);

        let mut strides = vec![None; plan.len()];
        for group in plan.groups() {
            group.steps().for_each(|step| strides[step.index()] = group.stride());
        }
        let wanted: HashSet<u32> = plan.roots().map(|root| root.node().index).collect();
        let is_inline = |node: NodeRef<'_>| {
            node.name().is_none()
                && !node.detail().is_empty()
                && node.node_type().inputs().is_empty()
                && !wanted.contains(&node.index)
        };
        let mut card_of = vec![None; plan.shape.bound()];
        let mut cards = Vec::new();
        for node in nodes.into_iter().map(|index| plan.shape.at(index)).filter(|&node| !is_inline(node)) {
            card_of[node.index as usize] = Some(cards.len());
            let title = node
                .name()
                .map_or_else(|| format!("{}.{}", node.node_type().name(), cards.len()), Into::into);
            let step = plan.step_of(node.id());
            let stride = step.and_then(|step| strides[step.index()]);
            cards.push(Card {
                node,
                title,
                step,
                stride,
                is_root: wanted.contains(&node.index),
                feeds: Vec::new(),
            });
        }
        for card in &mut cards {
            card.feeds.extend(wiring.of(card.node.index).iter().map(|wire| Feed {
                input: wire.ends.input(),
                delayed: wire.ends.has(Ends::DELAYED),
                source: match card_of[wire.source as usize] {
                    Some(card) => Source::Card { card, output: wire.ends.output() },
                    None => Source::Inline(plan.shape.at(wire.source).detail()),
                },
            }));
        }
        Self { plan, cards }
    }

    /// How a reader at the top of the graph names an output. One in a subgraph has to be an output of that too.
    pub fn reference(&self, node: NodeRef<'_>, output: usize) -> Option<String> {
        let (mut node, mut output) = (node, output);
        if let Some((outer, _)) = node.name()?.split_once('/') {
            let whole = self.plan.shape.get(*self.plan.shape.names.get(outer)?).ok()?;
            output = whole
                .vertex
                .label
                .boundary
                .as_ref()?
                .outputs
                .iter()
                .position(|&it| it == (node.id(), output))?;
            node = whole;
        }
        let name = node.name()?;
        Some(if output == 0 {
            name.into()
        } else {
            format!("{name}.{}", node.node_type().outputs()[output].name())
        })
    }

    /// A feed as a file would say it, such as `osc`, `key.gate`, `previous echo` or `0.5`.
    pub fn describe(&self, feed: &Feed<'_>) -> String {
        let delay = if feed.delayed { "previous " } else { "" };
        match feed.source {
            Source::Inline(detail) => format!("{delay}{detail}"),
            Source::Card { card, output } => match self.cards[card].node.node_type().outputs() {
                [_] => format!("{delay}{}", self.cards[card].title),
                outputs => format!("{delay}{}.{}", self.cards[card].title, outputs[output].name()),
            },
        }
    }
}

impl Card<'_> {
    pub fn input_name(&self, input: usize) -> &str {
        self.node.node_type().inputs()[input].name()
    }

    /// The type, and the detail if there is one.
    pub fn subtitle(&self) -> String {
        match self.node.detail() {
            "" => self.node.node_type().name().into(),
            detail => format!("{} {detail}", self.node.node_type().name()),
        }
    }
}

pub(super) fn place_name(place: Place) -> String {
    match place {
        Place::Slot(slot) => format!("slot {slot}"),
        Place::History(history) => format!("history {history}"),
        Place::External => "external".into(),
    }
}
