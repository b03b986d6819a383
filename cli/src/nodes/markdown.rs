//! The manual's tables of keys.

use patchlight_graph::{Catalog, Description, Key};

pub fn page(catalog: &Catalog) -> String {
    let (kind, common) = (catalog.kind, common_keys(catalog));
    let mut page = format!(
        "# Keys of {kind} nodes\n\n`patchlight nodes --kind {kind} --format markdown` writes this page from what each type declares.\n\
         [Graph files](graph-files.md) explains the form, and [what a reference is](graph-files.md#what-feeds-an-input).\n\n"
    );
    let links = catalog.types.iter().map(|it| format!("[`{0}`](#{0})", it.name));
    page += &format!(
        "{}\n\n## Common keys\n\nA type has all of these, unless it says otherwise.\n\n",
        Vec::from_iter(links).join(", ")
    );
    page += &table(common.iter().map(|&key| (key.name.to_owned(), key)));
    if !catalog.units.is_empty() {
        page += "\n## Units\n\nWhere a reference may stand, so may a table with one of these, such as `{ db = -6 }`.\n\n";
        page += &table(catalog.units.iter().map(|key| (key.name.to_owned(), key)));
    }
    page.extend(catalog.types.iter().map(|description| section(description, &common)));
    page
}

/// The optional ones that half of all types with shared keys have alike. They are written out only once.
fn common_keys(catalog: &Catalog) -> Vec<&Key> {
    let types = Vec::from_iter(catalog.types.iter().filter(|description| description.takes_shared_keys));
    let mut common = Vec::new();
    for key in types.iter().flat_map(|description| &description.keys).filter(|key| !key.is_required) {
        let count = types.iter().filter(|description| description.keys.contains(key)).count();
        if 2 * count >= types.len() && !common.contains(&key) {
            common.push(key);
        }
    }
    common
}

fn section(description: &Description, common: &[&Key]) -> String {
    let mut letters = description.summary.chars();
    let summary =
        String::from_iter(letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters));
    let mut section = format!("\n## {}\n\n{summary}.", description.name);
    if description.outputs.len() > 1 {
        section += &format!(" Its outputs are `{}`.", description.outputs.join("`, `"));
    }
    let names = |is_taken: bool| {
        let keys = common.iter().filter(|key| description.keys.contains(key) == is_taken);
        Vec::from_iter(keys.map(|key| format!("`{}`", key.name)))
    };
    section += &match (names(true), names(false)) {
        (_, lacking) if lacking.is_empty() => String::new(),
        (taken, _) if taken.is_empty() => " It has no common key.".into(),
        (taken, lacking) if taken.len() < lacking.len() => {
            format!(" Of the common keys it has {}.", taken.join(", "))
        }
        (_, lacking) => format!(" Of the common keys it lacks {}.", lacking.join(", ")),
    };
    let own = Vec::from_iter(description.all_keys().into_iter().filter(|(_, key)| !common.contains(key)));
    section + "\n" + &if own.is_empty() { String::new() } else { format!("\n{}", table(own.into_iter())) }
}

fn table<'a>(keys: impl Iterator<Item = (String, &'a Key)>) -> String {
    let row = |(path, key): (String, &Key)| {
        let unit = if key.unit.is_empty() { String::new() } else { format!("; {}", key.unit) };
        let absent = key.default.as_ref().map_or_else(|| key.when_absent(), |default| format!("`{default}`"));
        let cells = [format!("`{path}`"), format!("{}{unit}", key.kind), absent, key.meaning()];
        format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
    };
    format!(
        "| key | takes | default | meaning |\n| --- | --- | --- | --- |\n{}",
        String::from_iter(keys.map(row))
    )
}
