//! Parses every included file once, and refuses endless or huge expansions before any node is made.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use patchlight_files::{Entry, Error, Files, Result, Table, Value};

use super::{
    FILE_KEYS, FORMAT, NAMES_LIMIT, NESTING_LIMIT, NODE_LIMIT, REPEATED_SHARE, Registry, VALUE_LIMIT,
};

#[derive(Default)]
pub(super) struct Survey {
    /// By [`Files::identify`].
    documents: HashMap<PathBuf, (Table, Extent)>,
    /// Of all files so far, with each counted once.
    written: Extent,
}

/// How large a file is once everything in it is expanded.
#[derive(Clone, Copy, Default)]
struct Extent {
    nodes: usize,
    values: usize,
    name_bytes: usize,
    depth: usize,
}

impl Extent {
    /// That of one node, input or parameter as it is written.
    fn of(entry: &Entry) -> Self {
        let mut extent = Self { nodes: 1, name_bytes: entry.key.len() + 1, ..Self::default() };
        extent.count(&entry.value);
        extent
    }

    /// Recurses only as deep as the parser allows values to nest.
    fn count(&mut self, value: &Value) {
        let before = self.values;
        if value.is_list() {
            value.items().iter().for_each(|item| self.count(item));
        } else if value.is_table() {
            for entry in value.table().map_or(&[][..], Table::entries) {
                self.name_bytes += entry.key.len();
                self.count(&entry.value);
            }
        } else if value.is_text() {
            self.name_bytes += value.text().map_or(0, str::len);
        }
        self.values = self.values.max(before + 1);
    }

    fn add(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.values += other.values;
        self.name_bytes = self.name_bytes.saturating_add(other.name_bytes);
        self.depth = self.depth.max(other.depth);
    }

    /// Names the limit that it is over, if the limits are divided by `share`.
    fn excess(self, share: usize) -> Option<String> {
        if self.nodes > NODE_LIMIT / share {
            Some(format!("{} nodes", NODE_LIMIT / share))
        } else if self.values > VALUE_LIMIT / share {
            Some(format!("{} values", VALUE_LIMIT / share))
        } else if self.name_bytes > NAMES_LIMIT / share {
            Some(format!("{} MiB of names", (NAMES_LIMIT / share) >> 20))
        } else {
            None
        }
    }
}

impl Survey {
    pub fn take<N>(registry: &Registry<N>, files: &Files, path: &Path) -> Result<Self> {
        let mut survey = Self::default();
        survey.visit(registry, files, path, &mut Vec::new())?;
        Ok(survey)
    }

    pub fn document(&self, files: &Files, path: &Path) -> Result<&Table> {
        let found = self.documents.get(&files.identify(path)).map(|(document, _)| document);
        found.ok_or_else(|| Error::in_file(path, "its node type does not declare that it includes a file"))
    }

    /// `including` holds the files on the way here, so this recurses no deeper than [`NESTING_LIMIT`].
    fn visit<N>(
        &mut self,
        registry: &Registry<N>,
        files: &Files,
        path: &Path,
        including: &mut Vec<PathBuf>,
    ) -> Result<Extent> {
        let identity = files.identify(path);
        if let Some(start) = including.iter().position(|outer| files.identify(outer) == identity) {
            let chain: Vec<_> = including[start..].iter().map(|path| path.display().to_string()).collect();
            return Err(Error::new(format!(
                "a file includes itself: {} -> {}",
                chain.join(" -> "),
                chain[0]
            )));
        }
        let known = self.documents.get(&identity).map(|(_, extent)| *extent);
        if including.len() + known.map_or(0, |extent| extent.depth) > NESTING_LIMIT {
            return Err(Error::new(format!("files are included more than {NESTING_LIMIT} deep")));
        }
        if let Some(extent) = known {
            return Ok(extent);
        }

        let document = files.read_toml(path)?;
        document.expect_kind(registry.kind, FORMAT)?;
        document.allow_only(&FILE_KEYS)?;
        let mut extent = Extent { values: document.section("outputs")?.len(), ..Extent::default() };
        for entry in document.section("inputs")?.iter().chain(document.section("params")?) {
            self.count(&mut extent, entry, Extent::default())?;
        }
        including.push(path.to_owned());
        for node in document.section("nodes")? {
            let table = node.value.table()?;
            let recipe = registry.recipe(table.require("type")?)?;
            let mut inner = Extent::default();
            if let Some(key) = recipe.map_or(Some("path"), |recipe| recipe.includes) {
                let key = table.require(key)?;
                inner = self
                    .visit(registry, files, &key.path()?, including)
                    .map_err(|e| e.or_at(key.location()))?;
                inner.depth += 1;
            }
            inner.nodes += recipe.map_or(0, |recipe| recipe.nodes - 1);
            self.count(&mut extent, node, inner)?;
        }
        including.pop();
        self.documents.insert(identity, (document, extent));
        Ok(extent)
    }

    /// Adds to a file's `extent` one node, input or parameter, and the nodes that are `inner` to it.
    fn count(&mut self, extent: &mut Extent, entry: &Entry, inner: Extent) -> Result<()> {
        let own = Extent::of(entry);
        self.written.add(own);
        extent.add(own);
        let prefixes = (entry.key.len() + 1).saturating_mul(inner.nodes);
        extent.add(Extent { name_bytes: prefixes.saturating_add(inner.name_bytes), ..inner });
        let repeated = Extent {
            nodes: extent.nodes.saturating_sub(self.written.nodes),
            values: extent.values.saturating_sub(self.written.values),
            name_bytes: extent.name_bytes.saturating_sub(self.written.name_bytes),
            depth: 0,
        };
        let message = match (repeated.excess(REPEATED_SHARE), extent.excess(1)) {
            (Some(limit), _) => format!("here repeated parts grow the graph past their limit of {limit}"),
            (None, Some(limit)) => format!("here the graph grows past the limit of {limit}"),
            (None, None) => return Ok(()),
        };
        Err(entry.location.error(message))
    }
}
