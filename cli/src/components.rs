//! Which components a game may have registered, by a look at its source.

use std::collections::BTreeSet;
use std::path::Path;

use patchlight::files::Files;

/// Every word that stands in quotes in the Rust of the package that holds a file, or None if it is in no package.
///
/// The command cannot run the game. But a component's name has to be written somewhere, be it in `register` or in a constant.
pub fn quoted_words(file: &Path) -> Option<BTreeSet<String>> {
    let file = std::path::absolute(file).ok()?;
    let package = file.ancestors().skip(1).find(|folder| folder.join("Cargo.toml").is_file())?;
    let (files, mut words) = (Files::folder(package), BTreeSet::new());
    let sources = ["src", "examples"].into_iter().flat_map(|folder| files.under(folder).unwrap_or_default());
    for source in sources.filter(|path| path.extension().is_some_and(|it| it == "rs")) {
        let Ok(text) = files.read_text(source) else { continue };
        let is_name = |word: &&str| word.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        words.extend(text.as_str().split('"').filter(is_name).map(String::from));
    }
    (!words.is_empty()).then_some(words)
}
