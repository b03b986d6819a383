use std::sync::Arc;

use smol_str::SmolStr;

use crate::{Chains, Class, Input, Output};

/// The ports and timing of a node. Clones are shared, so make a type once and use it for many nodes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NodeType(pub(crate) Arc<Signature>);

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Signature {
    pub name: SmolStr,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    /// One for each output.
    pub rules: Vec<Rule>,
    /// The indices of the required inputs, in rising order.
    pub required: Vec<usize>,
    /// Whether any rule is widened by an input.
    pub widens: bool,
    pub variant: u64,
    pub lag: u32,
    pub always_active: bool,
    /// What is wrong with the declaration. It is reported when a node of this type is added.
    pub flaw: Option<String>,
}

/// Lets `Arc` settle equality by address first.
impl Eq for Signature {}

/// What an output says about inputs, with their names resolved.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Rule {
    pub continues: Option<usize>,
    pub onto: Option<usize>,
    pub widened_by: Vec<usize>,
}

impl NodeType {
    /// The most inputs, and the most outputs, that a node may have.
    pub const PORT_LIMIT: usize = 1024;

    /// A type with the given ports. The first on each side is the one that a bare node id stands for.
    pub fn new(
        name: &str,
        inputs: impl IntoIterator<Item = Input>,
        outputs: impl IntoIterator<Item = Output>,
    ) -> Self {
        let inputs: Vec<Input> = inputs.into_iter().collect();
        let outputs: Vec<Output> = outputs.into_iter().collect();
        let mut flaw = flaw_in("inputs", &inputs, Input::name).or(flaw_in("outputs", &outputs, Output::name));
        let mut find = |name: &SmolStr| {
            let found = inputs.iter().position(|input| input.name == *name);
            if found.is_none() {
                flaw = Some(format!("an output refers to the input `{name}`, which is not declared"));
            }
            found
        };
        let rule = |(index, output): (usize, &Output)| Rule {
            onto: inputs.iter().position(|input| Chains::brings(input, index, output)),
            continues: output.continues.as_ref().and_then(&mut find),
            widened_by: output.widened_by.iter().filter_map(&mut find).collect(),
        };
        let rules: Vec<Rule> = outputs.iter().enumerate().map(rule).collect();
        Self(Arc::new(Signature {
            name: name.into(),
            required: (0..inputs.len()).filter(|&index| inputs[index].required).collect(),
            widens: rules.iter().any(|rule| !rule.widened_by.is_empty()),
            inputs,
            outputs,
            rules,
            variant: 0,
            lag: 0,
            always_active: false,
            flaw,
        }))
    }

    /// Tells apart types of one name that cannot take over each other's state. From one plan to the next, a node
    /// whose variant changes is another node.
    #[must_use]
    pub fn variant(mut self, variant: u64) -> Self {
        Arc::make_mut(&mut self.0).variant = variant;
        self
    }

    /// Declares that the outputs run `ticks` behind the inputs, so that the plan can line up parallel paths.
    #[must_use]
    pub fn latency(mut self, ticks: u32) -> Self {
        Arc::make_mut(&mut self.0).lag = ticks;
        self
    }

    /// Declares that the outputs may change when no input does, so that no sweep finds the node idle.
    #[must_use]
    pub fn always_active(mut self) -> Self {
        Arc::make_mut(&mut self.0).always_active = true;
        self
    }

    /// The type's name. With the node's name, it identifies a node from one plan to the next.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The inputs, in the order of their indices.
    #[inline]
    pub fn inputs(&self) -> &[Input] {
        &self.0.inputs
    }

    /// The outputs, in the order of their indices.
    #[inline]
    pub fn outputs(&self) -> &[Output] {
        &self.0.outputs
    }

    /// The index of the input with this name.
    pub fn input_index(&self, name: &str) -> Option<usize> {
        self.inputs().iter().position(|input| input.name == name)
    }

    /// The index of the output with this name.
    pub fn output_index(&self, name: &str) -> Option<usize> {
        self.outputs().iter().position(|output| output.name == name)
    }

    /// The input that brings what an output goes onto in a [chain](Chains), if there is one.
    #[inline]
    pub fn onto_input(&self, output: usize) -> Option<usize> {
        self.0.rules.get(output)?.onto
    }

    /// Whether an output takes the place of what it goes onto. One of another type only borrows that value.
    pub(crate) fn extends_chain(&self, output: usize) -> bool {
        let is_alike = |input: usize| self.inputs()[input].port_type == self.outputs()[output].port_type;
        self.onto_input(output).is_some_and(|input| output == 0 || is_alike(input))
    }

    /// This type, with the class of `output` raised to at least `class`.
    pub(crate) fn widen(&mut self, output: usize, class: Class) {
        if self.outputs()[output].class < class {
            Arc::make_mut(&mut self.0).outputs[output].class = class;
        }
    }
}

fn flaw_in<P>(side: &str, ports: &[P], name: fn(&P) -> &str) -> Option<String> {
    if ports.len() > NodeType::PORT_LIMIT {
        return Some(format!("it has {} {side}, and the limit is {}", ports.len(), NodeType::PORT_LIMIT));
    }
    let repeats = |index: usize| ports[..index].iter().any(|earlier| name(earlier) == name(&ports[index]));
    let twin = (0..ports.len()).find(|&index| repeats(index))?;
    Some(format!("two of its {side} are named `{}`", name(&ports[twin])))
}
