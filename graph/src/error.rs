use std::fmt;

use patchlight_files::Location;

use crate::NodeRef;
use crate::shape::Shape;

/// A result whose error is about a graph.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an edit was refused or a graph did not compile. It names the nodes, the place if known, and the fix.
#[derive(Clone, PartialEq)]
pub struct Error {
    kind: ErrorKind,
    located: patchlight_files::Error,
    cycle: Box<[Box<str>]>,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Edges form a cycle with no delay in it.
    Cycle,
    /// An edge joins ports of different types.
    Mismatch,
    /// A required input has no edge.
    MissingInput,
    /// An input that takes one edge got a second.
    InputTaken,
    /// There is no such edge.
    NotConnected,
    /// No node has that name.
    UnknownNode,
    /// The node has no such port.
    UnknownPort,
    /// The id is of a removed node, or of another graph.
    Stale,
    /// A name is malformed or in use.
    BadName,
    /// A node type is malformed, or a relay or subgraph is used as it cannot be.
    Unsupported,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, located: patchlight_files::Error::new(message), cycle: Box::default() }
    }

    /// An error at the place where `node` is declared.
    pub(crate) fn about(node: NodeRef<'_>, kind: ErrorKind, message: String) -> Self {
        Self::new(kind, message).blaming(node.location())
    }

    /// Moves the error to `location`, if there is one.
    pub(crate) fn blaming(self, location: Option<&Location>) -> Self {
        match location {
            Some(location) => Self { located: location.error(self.message()), ..self },
            None => self,
        }
    }

    pub(crate) fn missing_input(node: NodeRef<'_>, input: usize) -> Self {
        let message = if node.is_relay() {
            format!("nothing is connected to {node}")
        } else {
            format!(
                "{node} needs something connected to its input `{}`",
                node.node_type().inputs()[input].name
            )
        };
        Self::about(node, ErrorKind::MissingInput, message)
    }

    /// `cycle` holds node indices in the direction of flow, and the last feeds the first.
    pub(crate) fn cycle(shape: &Shape, cycle: &[u32]) -> Self {
        let node = |at: usize| shape.at(cycle[at % cycle.len()]);
        // How many subgraphs deep the edge that leaves a node is written. One that enters a subgraph is outside it.
        let depth = |at: usize| {
            let slashes = node(at + 1).name().or(node(at).name()).map_or(0, |name| name.matches('/').count());
            slashes.saturating_sub(node(at + 1).is_relay().into())
        };
        // Start where the suggested fix can be written: between two nodes of the outermost file.
        let key = |&at: &usize| (node(at).name().is_none(), depth(at), node(at).name());
        let start = (0..cycle.len()).min_by_key(key).unwrap_or(0);
        let [source, reader] = [start, start + 1].map(|at| enclosing(shape, node(at), depth(start)));

        let path: Vec<String> = (start..=start + cycle.len()).map(|at| node(at).to_string()).collect();
        let fix = match (reader.location(), source.name()) {
            (None, _) => String::new(),
            (_, Some(name)) => format!("; in a file, let {reader} read {{ previous = \"{name}\" }}"),
            (_, None) => "; in a file, that is { previous = \"...\" }".into(),
        };
        let message =
            format!("these nodes form a cycle: {}\n  delay one of its edges{fix}", path.join(" -> "));
        let names = (start..start + cycle.len()).filter_map(|at| node(at).name().map(Box::from));
        Self { cycle: names.collect(), ..Self::about(reader, ErrorKind::Cycle, message) }
    }

    /// Ends the message with a domain's own advice, after a semicolon.
    ///
    /// A cycle that has a [location](Self::location) already shows the fix for a file. One that has none only says
    /// to delay an edge, and the hint can say how.
    #[must_use]
    pub fn with_hint(self, hint: &str) -> Self {
        let located = patchlight_files::Error::new(format!("{}; {hint}", self.message()));
        Self { located: self.location().into_iter().fold(located, |error, at| error.or_at(at)), ..self }
    }

    /// The names of the named nodes of a cycle, each once, in the direction of flow. Other errors have none.
    pub fn cycle_nodes(&self) -> impl ExactSizeIterator<Item = &str> {
        self.cycle.iter().map(|name| &**name)
    }

    /// What kind of mistake it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        self.located.message()
    }

    /// Where a file declares the node at fault.
    pub fn location(&self) -> Option<&Location> {
        self.located.location()
    }
}

/// The node or subgraph that stands for `node` at a depth of nesting.
fn enclosing<'a>(shape: &'a Shape, node: NodeRef<'a>, depth: usize) -> NodeRef<'a> {
    let outer = node.name().and_then(|name| Some(&name[..name.match_indices('/').nth(depth)?.0]));
    outer.and_then(|outer| shape.nodes().find(|other| other.name() == Some(outer))).unwrap_or(node)
}

impl From<Error> for patchlight_files::Error {
    fn from(error: Error) -> Self {
        error.located
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.located, f)
    }
}

/// The same as `Display`, because this is what `?` in `main` shows.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
