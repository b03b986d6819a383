//! Typed changes to a graph file, and the log that undoes them.

use patchlight_files::{Files, Result, Value};
use patchlight_graph::editor::{Change, Document, Editable, History};

use crate::file_keys::bakery;

/// Several texts in it are the name of a node, and only some of those are references.
const TEXT: &str = r#"kind = "sheet"
output = "round"   # the result

[nodes]
base = { type = "cake" }
round = { type = "cake", tiers = ["base"] }

# The large one.
[nodes.top]
type = "cake"
shape = "round"
terms = [1, "round", { previous = "round" }]
tiers = [{ of = "round", label = "round" }, "base"]
notes = { me = "round" }
"#;

fn open() -> Result<Document> {
    Document::open(&Files::embedded([("a.toml", TEXT)]), "a.toml", bakery().catalog())
}

fn after(change: Change) -> Result<String> {
    let mut document = open()?;
    document.apply(&change)?;
    Ok(document.text().into())
}

fn connect(from: &str, input: &str, old: Option<&str>) -> Change {
    let (from, node, old) = (from.into(), "top".into(), old.map(Into::into));
    Change::Connect { from, node, input: input.into(), old, is_delayed: false }
}

#[test]
fn removing_a_node_redirects_its_readers_and_leaves_texts_that_only_look_like_its_name() -> Result<()> {
    let expected = TEXT
        .replace("round = { type = \"cake\", tiers = [\"base\"] }\n", "")
        .replace(r#"output = "round""#, r#"output = "base""#)
        .replace(r#"[1, "round", { previous = "round" }]"#, r#"[1, "base", { previous = "base" }]"#)
        .replace(r#"of = "round""#, r#"of = "base""#);
    assert_eq!(after(Change::Remove("round".into()))?, expected);
    Ok(())
}

#[test]
fn a_cable_is_replaced_where_it_is_written() -> Result<()> {
    assert_eq!(
        after(connect("x", "terms", Some("round")))?,
        TEXT.replace(r#"previous = "round""#, r#"previous = "x""#)
    );
    assert_eq!(after(connect("x", "tier0", Some("round")))?, TEXT.replace(r#"of = "round""#, r#"of = "x""#));
    assert_eq!(after(connect("x", "other", None))?, format!("{TEXT}other = \"x\"\n"));
    Ok(())
}

#[test]
fn the_form_for_a_node_has_its_absent_keys_too() -> Result<()> {
    let fields = open()?.fields(&"top".into()).unwrap_or_default();
    let field = |key: &str| fields.iter().find(|field| field.key == key).unwrap();
    assert_eq!(field("shape").value, Some("round".into()));
    assert_eq!(field("notes.me").value, Some("round".into()));
    assert_eq!(
        (&field("slices").value, field("slices").declared.as_ref().unwrap().slider_range()),
        (&None, Some(1.0..=12.0))
    );
    Ok(())
}

#[test]
fn a_refused_change_is_not_logged_and_the_moves_of_a_slider_are_one_entry() -> Result<()> {
    let (mut document, mut history) = (open()?, History::new());
    assert!(history.apply((), &mut document, Change::set("nobody", "slices", 2)).is_err());
    assert_eq!(history.next_undo(), None);
    for slices in 2..5 {
        history.amend((), &mut document, Change::set("top", "slices", slices))?;
    }
    history.amend((), &mut document, Change::set("top", "raw", true))?;
    history.undo(&mut document)?;
    assert_eq!(document.text(), format!("{TEXT}slices = 4\n"));
    history.undo(&mut document)?;
    assert!(document.is_saved() && history.next_undo().is_none());
    Ok(())
}

/// The model keeps every state of both files whole.
#[test]
fn one_log_undoes_and_redoes_any_changes_of_several_files() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(17);
    let (mut documents, mut history) = ([open()?, open()?], History::<usize>::new());
    let texts = |documents: &[Document; 2]| documents.each_ref().map(|it| it.text().to_owned());
    let (mut states, mut now) = (vec![texts(&documents)], 0);
    for turn in 0..400 {
        let (subject, node) = (random.usize(..2), ["base", "round", "top"][random.usize(..3)]);
        let change = match random.u8(..10) {
            0..=2 => {
                if let Some(&subject) = history.next_undo() {
                    history.undo(&mut documents[subject])?;
                    now -= 1;
                }
                None
            }
            3 | 4 => {
                assert_eq!(history.next_redo().is_some(), now + 1 < states.len());
                if let Some(&subject) = history.next_redo() {
                    history.redo(&mut documents[subject])?;
                    now += 1;
                }
                None
            }
            5 | 6 => Some(Change::set(node, "slices", turn)),
            7 => Some(Change::Output(node.into())),
            8 => Some(Change::Remove(node.into())),
            _ => Some(Change::Add {
                name: node.into(),
                keys: Value::parse("{ type = 'cake' }")?,
                files: Files::new(),
            }),
        };
        if change.is_some_and(|change| history.apply(subject, &mut documents[subject], change).is_ok()) {
            now += 1;
            states.truncate(now);
            states.push(texts(&documents));
        }
        assert_eq!(texts(&documents), states[now]);
    }
    Ok(())
}
