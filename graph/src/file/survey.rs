//! Parses every included file once, and refuses endless or huge expansions before any node is made.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use patchlight_files::{Entry, Error, Files, Result, Table, Value};

use super::{FORMAT, NAMES_LIMIT, NESTING_LIMIT, NODE_LIMIT, Registry, VALUE_LIMIT};

#[derive(Default)]
pub(super) struct Survey {
    /// By [`Files::identify`].
    documents: HashMap<PathBuf, (Table, Extent)>,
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
    /// Counts one node, input or parameter, and the file that it includes.
    fn add(&mut self, entry: &Entry, included: Option<Extent>) -> Result<()> {
        let inner = included.unwrap_or_default();
        let prefixes = (entry.key.len() + 1).saturating_mul(1 + inner.nodes);
        self.nodes += 1 + inner.nodes;
        self.values += count_values(&entry.value) + inner.values;
        self.name_bytes = prefixes.saturating_add(self.name_bytes + inner.name_bytes);
        self.depth = self.depth.max(included.map_or(0, |inner| inner.depth + 1));
        let limit = if self.nodes > NODE_LIMIT {
            format!("{NODE_LIMIT} nodes")
        } else if self.values > VALUE_LIMIT {
            format!("{VALUE_LIMIT} values")
        } else if self.name_bytes > NAMES_LIMIT {
            format!("{} MiB of names", NAMES_LIMIT >> 20)
        } else {
            return Ok(());
        };
        Err(entry.location.error(format!("here the graph grows past the limit of {limit}")))
    }
}

/// Recurses only as deep as the parser allows values to nest.
fn count_values(value: &Value) -> usize {
    if value.is_list() {
        value.items().iter().map(count_values).sum::<usize>().max(1)
    } else if value.is_table() {
        let entries = value.table().map_or(&[][..], Table::entries);
        entries.iter().map(|entry| count_values(&entry.value)).sum::<usize>().max(1)
    } else {
        1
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
        document.allow_only(&["format", "kind", "output", "outputs", "inputs", "params", "nodes"])?;
        let mut extent = Extent { values: document.section("outputs")?.len(), ..Extent::default() };
        for entry in document.section("inputs")?.iter().chain(document.section("params")?) {
            extent.add(entry, None)?;
        }
        including.push(path.to_owned());
        for node in document.section("nodes")? {
            let included = included_by(registry, node.value.table()?)?.map(|key| {
                self.visit(registry, files, &key.path()?, including)
                    .map_err(|error| error.or_at(key.location()))
            });
            extent.add(node, included.transpose()?)?;
        }
        including.pop();
        self.documents.insert(identity, (document, extent));
        Ok(extent)
    }
}

fn included_by<'a, N>(registry: &Registry<N>, node: &'a Table) -> Result<Option<&'a Value>> {
    let key = registry.recipe(node.require("type")?)?.map_or(Some("path"), |recipe| recipe.includes);
    key.map(|key| node.require(key)).transpose()
}
