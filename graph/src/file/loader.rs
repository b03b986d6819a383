//! Makes the nodes of one file, and then its edges, so that nodes may stand in any order.

use foldhash::HashMap;
use patchlight_files::{Entry, Files, Result, Table, Value, suggestion};

use super::references::{Wirer, from_numbers};
use super::registry::Made;
use super::sharing::{self, ONTO};
use super::survey::Survey;
use super::{Loading, NodeKeys, Recipe, Registry, repeat};
use crate::{Chains, Edit, Input, Node, NodeId, PortType, Subgraph};

pub(super) struct Loader<'a, N> {
    pub registry: &'a Registry<N>,
    pub files: &'a Files,
    pub survey: &'a Survey,
}

/// An input, and what the file says should feed it.
type Feed<'a> = (NodeId, usize, &'a Value);

impl<'a, N> Loader<'a, N> {
    pub fn included(&self, path: &Value) -> Result<&'a Table> {
        self.survey.document(self.files, &path.path()?).map_err(|error| error.or_at(path.location()))
    }

    pub fn load(&'a self, document: &'a Table) -> Result<Subgraph<N>> {
        self.load_with(document, &[])
    }

    /// `overrides` take the place of the file's own `[params]`.
    fn load_with(&'a self, document: &'a Table, overrides: &[Entry]) -> Result<Subgraph<N>> {
        let mut edit = Edit::default();
        let mut feeds = Vec::new();
        self.add_parameters(&mut edit, document.section("params")?, overrides)?;
        let inputs = document.section("inputs")?.iter().map(|entry| add_input(&mut edit, entry, &mut feeds));
        let inputs = inputs.collect::<Result<Vec<_>>>()?;

        let mut sharers = Vec::new();
        for entry in document.section("nodes")? {
            let table = entry.value.table()?;
            let recipe = self.registry.recipe(table.require("type")?)?;
            let description = recipe.map_or(&self.registry.subgraph, |recipe| &recipe.description);
            if recipe.is_none() {
                refuse_named_params(table)?;
            }
            description.check(table)?;
            let turns = [repeat::REPEAT, repeat::CARRY].into_iter().filter(|_| description.repeats);
            let known =
                self.registry.shared.iter().map(|key| key.name).chain(turns).chain(["type"]).collect();
            let keys = NodeKeys { files: self.files, entry, table, description, known, wires: Vec::new() };
            let keys = Loading { loader: self, keys };
            let node = match recipe {
                Some(recipe) => add_node(&mut edit, recipe, keys, &mut feeds)?,
                None => self.add_subgraph(&mut edit, keys, &mut feeds)?,
            };
            if description.repeats {
                repeat::read(&mut edit, node, table)?;
            }
            sharers.extend(sharing::Sharer::read(node, entry)?);
        }

        let mut wirer = Wirer { edit, registry: self.registry, chains: Chains::default() };
        sharing::chain(&mut wirer, sharers)?;
        for (node, input, value) in feeds {
            wirer.feed((node, input), value)?;
        }
        let outputs = outputs(document)?.into_iter().map(|(name, value)| Ok((name, wirer.resolve(value)?)));
        let outputs = outputs.collect::<Result<Vec<_>>>()?;

        let subgraph = Subgraph { chains: wirer.chains, ..Subgraph::new(wirer.edit.commit()?) };
        let subgraph = inputs.into_iter().try_fold(subgraph, Subgraph::input)?;
        Ok(outputs.into_iter().try_fold(subgraph, |subgraph, (name, port)| subgraph.output(name, port))?)
    }

    fn add_parameters(&self, edit: &mut Edit<N>, declared: &[Entry], overrides: &[Entry]) -> Result<()> {
        let mut values: HashMap<&str, &Value> =
            declared.iter().map(|entry| (&*entry.key, &entry.value)).collect();
        for Entry { key, location, value, .. } in overrides {
            if values.insert(key, value).is_none() {
                let hint = suggestion(key, declared.iter().map(|entry| &entry.key));
                return Err(location.error(format!("that file has no parameter `{key}`{hint}")));
            }
        }
        for entry in declared {
            let value = values[&*entry.key];
            let make = self.registry.parameters.as_deref();
            let make = make.ok_or_else(|| entry.location.error("this kind of graph has no parameters"))?;
            edit.add(from_numbers(value, make)?.named(&entry.key).at(&entry.location))?;
        }
        Ok(())
    }

    fn add_subgraph(
        &'a self,
        edit: &mut Edit<N>,
        mut keys: Loading<'a, N>,
        feeds: &mut Vec<Feed<'a>>,
    ) -> Result<NodeId> {
        let (path, given, overrides) =
            (keys.require("path")?, keys.section("inputs")?, keys.section("params")?);
        let subgraph = self.load_with(self.included(path)?, overrides)?;
        let node = edit.add_subgraph_at(keys.name(), subgraph, Some(keys.location()))?;

        for Entry { key, location, value, .. } in given {
            let (relay, input) =
                edit.shape.input((node, key.as_str()).into()).map_err(|e| location.error(e.message()))?;
            let relay = relay.id();
            edit.disconnect_all(relay)?;
            feeds.push((relay, input, value));
        }
        for (index, input) in edit.node(node)?.node_type().clone().inputs().iter().enumerate() {
            let is_chained = input.name == ONTO && keys.table.get(ONTO).is_some();
            if !is_chained
                && given.iter().all(|entry| entry.key != input.name)
                && edit.edges_into((node, index))?.is_empty()
            {
                let message = format!("`{}` needs `inputs = {{ {} = ... }}`", keys.name(), input.name);
                return Err(keys.location().error(message));
            }
        }
        Ok(node)
    }
}

/// A shader's `params` can follow a node, so a subgraph's are easily expected to.
fn refuse_named_params(subgraph: &Table) -> Result<()> {
    match subgraph.section("params")?.iter().find(|entry| entry.value.is_text()) {
        Some(Entry { key, value, .. }) => Err(value.error(format!(
            "a subgraph's `params` take numbers; to feed `{key}` from a node, declare it under `[inputs]` in that \
            file, and give it in `inputs` here"
        ))),
        None => Ok(()),
    }
}

/// `name = {}` declares an input that must be given, and numbers declare one with a default.
fn add_input<'a, N>(edit: &mut Edit<N>, entry: &'a Entry, feeds: &mut Vec<Feed<'a>>) -> Result<NodeId> {
    let relay = Node::relay(Input::new("input", PortType::ANY).many());
    let relay = edit.add(relay.named(&entry.key).at(&entry.location))?;
    match &entry.value {
        value if value.table().is_ok_and(|table| table.entries().is_empty()) => {}
        value if value.items().first().is_some_and(Value::is_number) => feeds.push((relay, 0, value)),
        value => return Err(value.expected("`{}` for an input that must be given, or a default number")),
    }
    Ok(relay)
}

fn add_node<'a, N>(
    edit: &mut Edit<N>,
    recipe: &Recipe<N>,
    mut keys: Loading<'a, N>,
    feeds: &mut Vec<Feed<'a>>,
) -> Result<NodeId> {
    // The inputs of a subgraph that something inside reads, and that have no default.
    let mut open = Vec::new();
    let node = match (recipe.build)(&mut keys).map_err(|error| error.or_at(keys.location()))? {
        Made::Node(node) => edit.add(node.named(keys.name()).at(keys.location()))?,
        Made::Subgraph(subgraph) => {
            for &relay in subgraph.inputs() {
                let graph = subgraph.graph();
                open.push(graph.edges_into(relay)?.is_empty() && !graph.edges_from(relay)?.is_empty());
            }
            edit.add_subgraph_at(keys.name(), *subgraph, Some(keys.location()))?
        }
    };
    let node_type = edit.node(node)?.node_type().clone();

    let wired = |input: &&Input| keys.wires.iter().any(|(name, _)| *name == input.name);
    let by_key = node_type.inputs().iter().filter(|input| !wired(input)).map(Input::name);
    let used = by_key.chain(keys.known.iter().copied()).collect::<Vec<_>>();
    if let Some(Entry { key, location, .. }) =
        keys.table.entries().iter().find(|it| !used.contains(&&*it.key))
    {
        if keys.description.get(key).is_some() {
            return Err(location.error(format!("`{key}` has no meaning beside this node's other keys")));
        }
        keys.table.allow_only(&used)?;
    }

    for (name, value) in &keys.wires {
        edit.shape.input((node, name.as_str()).into()).map_err(|error| value.error(error.message()))?;
    }
    for (index, input) in node_type.inputs().iter().enumerate() {
        let first_feed = feeds.len();
        let wires = keys.wires.iter().filter(|(name, _)| *name == input.name);
        feeds.extend(wires.map(|&(_, value)| (node, index, value)));
        match keys.table.get(&input.name) {
            _ if feeds.len() > first_feed => {}
            Some(_) if input.name == ONTO => continue,
            Some(value) => feeds.push((node, index, value)),
            None if open.get(index).copied().unwrap_or(input.required) => {
                return Err(crate::Error::missing_input(edit.node(node)?, index).into());
            }
            None => continue,
        }
        if !open.is_empty() {
            edit.disconnect_all((node, index))?;
        }
    }
    Ok(node)
}

fn outputs(document: &Table) -> Result<Vec<(&str, &Value)>> {
    match (document.get("output"), document.section("outputs")?) {
        (_, []) => Ok(vec![("out", document.require("output")?)]),
        (None, named) => Ok(named.iter().map(|entry| (entry.key.as_str(), &entry.value)).collect()),
        (Some(single), _) => Err(single.error("a file has `output` or `[outputs]`, not both")),
    }
}
