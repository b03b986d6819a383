use std::time::{Duration, Instant};

use patchlight_files::Files;
use patchlight_graph::*;

use crate::file_form::{EFFECT, bare_registry, load_with, registry};

/// Loads and compiles a file in which `§` marks where the error must be, and expects `message` in the error.
#[track_caller]
fn refuses_with(registry: &Registry<u32>, marked: &str, message: &str) {
    let before = marked.split('§').next().unwrap();
    let (line, column) =
        (before.split('\n').count() + 1, before.rsplit('\n').next().unwrap().chars().count() + 1);
    let outcome =
        load_with(registry, &[("main.toml", &marked.replace('§', "")), EFFECT]).and_then(|loaded| {
            Ok(loaded.graph().compile(&Request::new().roots(loaded.outputs().map(|(_, port)| port.0)))?)
        });
    let error = outcome.expect_err(marked).to_string();
    assert!(error.starts_with(&format!("main.toml:{line}:{column}: ")), "not at {line}:{column}: {error}");
    assert!(error.contains(message), "{error}");
}

#[track_caller]
fn refuses(marked: &str, message: &str) {
    refuses_with(&registry(), marked, message);
}

/// The lines go into `[nodes]`, in a file whose output is `z`.
#[track_caller]
fn refuses_nodes(marked: &str, message: &str) {
    refuses(&format!("output = 'z'\n[nodes]\nfirst.type = 'split'\n{marked}"), message);
}

/// The error of loading the first of some generated files, which must come at once.
fn quick_refusal(files: &[(String, String)]) -> String {
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    let start = Instant::now();
    let error = load_with(&registry(), &files).map(drop).unwrap_err();
    assert!(start.elapsed() < Duration::from_secs(5));
    assert!(error.location().is_some(), "{error}");
    error.to_string()
}

/// Files `0`, `1` and so on, each of which includes the next `copies` times, down to `leaf`.
fn tower(levels: usize, copies: usize, prefix: &str, leaf: &str) -> Vec<(String, String)> {
    let level = |level: usize| {
        let node = |copy| format!("nodes.{prefix}{copy} = {{ type = 'subgraph', path = '{}' }}\n", level + 1);
        (level.to_string(), format!("output = '{prefix}0'\n{}", (0..copies).map(node).collect::<String>()))
    };
    (0..levels).map(level).chain([(levels.to_string(), format!("output = 'a'\n{leaf}"))]).collect()
}

#[test]
fn a_broken_head_is_reported_in_place() {
    refuses("format = §2", "format 2");
    refuses("output = §", "");
    refuses("§node.a.type = 'sum'", "did you mean `nodes`?");
    refuses("nodes = §3", "expected a table");
    refuses("output = §'b'\noutputs.a = 'b'\nnodes.b.type = 'sum'", "not both");
    refuses("output = §'totl'\nnodes.total.type = 'sum'", "did you mean `total`?");
    let error = |text| registry().load(&Files::embedded([("a", text)]), "a").unwrap_err().to_string();
    assert_eq!(error("kind = 'other'"), "a:1:8: expected `kind = \"sheet\"`, found \"other\"");
    assert_eq!(error("kind = 'sheet'"), "a:1:1: `output` is missing");
}

#[test]
fn unknown_names_suggest_the_nearest() {
    refuses_nodes("z = { type = §'summ' }", "unknown node type `summ`; did you mean `sum`?");
    refuses_nodes("z = { type = 'negate', §inptu = 1 }", "unknown key `inptu`; did you mean `input`?");
    refuses_nodes("z = { type = 'sum', terms = [1, §'frist'] }", "did you mean `first`?");
    refuses_nodes("z = { type = 'sum', terms = §'first.hihg' }", "did you mean `high`?");
    refuses_nodes("z = { type = 'sum', terms = { §previus = 'z' } }", "did you mean `previous`?");
    refuses_nodes("z = { type = 'formula', §digts = 1 }", "is `digts` meant to be it?");
}

#[test]
fn a_broken_node_is_reported_in_place() {
    refuses_nodes("z = §{}", "`type` is missing");
    refuses_nodes("z = §'sum'", "expected a table");
    refuses_nodes("§'a.b'.type = 'sum'", "holds no `.`");
    refuses_nodes("§z.type = 'negate'", "`z` needs something connected to its input `input`");
    refuses_nodes("z = { type = 'formula', digits = §10 }", "from 0 to 9");
    refuses("output = 'a'\nparams.a = 1\nnodes.§a.type = 'sum'", "already a node named `a`");
}

#[test]
fn a_broken_reference_is_reported_in_place() {
    refuses_nodes("t.type = 'title'\nz = { type = 'sum', terms = §'t' }", "mismatched ports");
    refuses_nodes("z = { type = 'negate', input = ['first', §'first'] }", "takes one edge");
    refuses_nodes("z = { type = 'negate', input = §[] }", "the list is empty");
    refuses_nodes("z = { type = 'sum', terms = §true }", "expected a node's name, a number or");
    refuses_nodes("z = { type = 'sum', terms = §'0.5' }", "write a number without quotes");
    refuses_nodes("z = { type = 'sum', terms = §nan }", "finite");
    refuses_nodes("z = { type = 'sum', terms = §[1, 2, 3, 4, 5] }", "at most four numbers");
    refuses_nodes("z = { type = 'sum', terms = { previous = §1 } }", "expected text");
}

#[test]
fn a_cycle_names_its_nodes_and_shows_the_fix() {
    let message = "`a` -> `z` -> `a`\n  delay one of its edges; in a file, let `z` read { previous = \"a\" }";
    refuses_nodes("a = { type = 'sum', terms = 'z' }\n§z = { type = 'sum', terms = 'a' }", message);
}

#[test]
fn a_cycle_through_subgraphs_is_reported_in_the_file_that_closes_it() {
    let effect = |name, source| {
        format!("{name} = {{ type = 'subgraph', path = 'parts/effect.toml', inputs.source = '{source}' }}\n")
    };
    let fix = "let `z` read { previous = \"a\" }";
    refuses_nodes(&format!("a = {{ type = 'sum', terms = 'z' }}\n§{}", effect("z", "a")), fix);
    refuses_nodes(&format!("{}§{}", effect("a", "z"), effect("z", "a")), fix);
    refuses_nodes(&format!("§{}", effect("z", "z")), "let `z` read { previous = \"z\" }");
}

#[test]
fn a_broken_use_of_a_subgraph_is_reported_in_place() {
    let effect = "type = 'subgraph', path = 'parts/effect.toml'";
    refuses_nodes("z = { type = 'subgraph', path = §'parts/efect.toml' }", "no such file; did you mean");
    refuses_nodes(&format!("§z = {{ {effect} }}"), "`z` needs `inputs = { source = ... }`");
    refuses_nodes(&format!("z = {{ {effect}, inputs.§sorce = 1 }}"), "did you mean `source`?");
    refuses_nodes(&format!("z = {{ {effect}, params.§dept = 1 }}"), "did you mean `depth`?");
    refuses_nodes(&format!("z = {{ {effect}, params.depth = §'first' }}"), "take numbers; to feed `depth`");
    refuses_nodes(&format!("z = {{ {effect}, §source = 1 }}"), "unknown key `source`");
    let reaching = format!("e = {{ {effect}, inputs.source = 1 }}\nz = {{ type = 'sum', terms = §'e/mix' }}");
    refuses_nodes(&reaching, "reaches into a subgraph");
}

#[test]
fn an_error_in_an_included_file_is_reported_there() {
    let error = quick_refusal(&tower(2, 1, "n", "nodes.a.type = 'nothing'"));
    assert!(error.starts_with("2:3:16: unknown node type"), "{error}");
}

#[test]
fn a_broken_input_is_reported_in_place() {
    refuses("output = 'a'\ninputs.a = §'b'", "expected `{}` for an input that must be given");
    refuses(
        "output = 'z'\ninputs.§a = {}\nnodes.z = { type = 'sum', terms = 'a' }",
        "nothing is connected to `a`",
    );
}

#[test]
fn a_broken_onto_is_reported_in_place() {
    refuses_nodes("z = { type = 'stamp', order = §1 }", "only beside `onto`");
    refuses_nodes("z = { type = 'stamp', onto = §'frist' }", "did you mean `first`?");
    refuses_nodes("z = { type = 'stamp', onto = §'z' }", "goes onto a node itself");
    let effect = "type = 'subgraph', path = 'parts/effect.toml', inputs.source = 1";
    refuses_nodes(
        &format!("e = {{ {effect}, onto = 'first' }}\nz = {{ type = 'stamp', onto = §'e' }}"),
        "goes onto a node itself",
    );
}

#[test]
fn what_a_domain_does_not_offer_is_refused_by_name() {
    let refuses = |text, message| refuses_with(&bare_registry(), text, message);
    refuses("output = 'a'\nparams.§a = 1", "has no parameters");
    refuses("output = 'a'\nnodes.a = { type = 'sum', terms = §1 }", "expected a node's name or `{ previous");
    refuses("output = 'a'\nnodes.a.type = 'sum'\nnodes.b = { type = 'sum', onto = §'a' }", "cannot go onto");
}

#[test]
fn a_recipe_that_wires_an_input_which_its_node_lacks_is_refused() {
    let mut registry = registry();
    registry.add(Recipe::new("careless", |keys| {
        let from = keys.require("from")?;
        keys.wire("nothing", from);
        Ok(Node::new(&crate::sketch::sum(), 0))
    }));
    refuses_with(
        &registry,
        "output = 'a'\nnodes.a = { type = 'careless', from = §1 }",
        "has no input `nothing`",
    );
}

#[test]
fn a_file_that_includes_itself_is_refused_with_the_whole_ring() {
    refuses_nodes("z = { type = 'subgraph', path = §'./x/../main.toml' }", "includes itself");
    let error = quick_refusal(&tower(2, 1, "n", "nodes.a = { type = 'count', of = '1' }"));
    assert!(error.ends_with("a file includes itself: 1 -> 2 -> 1"), "{error}");
}

#[test]
fn files_nest_as_deep_as_the_limit_and_no_deeper() {
    let files = tower(NESTING_LIMIT, 1, "n", "nodes.a.type = 'sum'");
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    assert_eq!(load_with(&registry(), &files).unwrap().graph().len(), NESTING_LIMIT + 1);
    assert!(quick_refusal(&tower(NESTING_LIMIT + 1, 1, "n", "nodes.a.type = 'sum'")).contains("32 deep"));
}

#[test]
fn a_billion_nodes_from_ten_small_files_are_refused_at_once() {
    assert!(quick_refusal(&tower(9, 10, "n", "nodes.a.type = 'sum'")).ends_with("limit of 200000 nodes"));
}

#[test]
fn a_billion_edges_on_few_nodes_are_refused_at_once() {
    let leaf = format!("nodes.a = {{ type = 'sum', terms = [{}] }}", "1, { previous = 'a' }, ".repeat(5_000));
    assert!(quick_refusal(&tower(5, 10, "n", &leaf)).ends_with("values"));
}

#[test]
fn gigabytes_of_names_on_few_nodes_are_refused_at_once() {
    assert!(quick_refusal(&tower(5, 10, &"n".repeat(10_000), "nodes.a.type = 'sum'")).ends_with("of names"));
}

#[test]
fn a_long_text_counts_at_every_use_of_its_file() {
    let leaf = format!("nodes.a = {{ type = 'sum', terms = '{}' }}", "x".repeat(100_000));
    assert!(quick_refusal(&tower(4, 10, "n", &leaf)).ends_with("of names"));
}

#[test]
fn repeating_files_is_limited_long_before_writing_nodes_out_is() {
    // 2 + 4 + .. + 2^17 subgraphs, and 2^17 sums.
    assert!(quick_refusal(&tower(17, 2, "n", "nodes.a.type = 'sum'")).ends_with("limit of 200000 nodes"));
}

#[test]
fn a_number_is_offered_for_an_unknown_name_only_where_it_would_do() {
    refuses_nodes("z = { type = 'sum', terms = §'220Hz' }", "a number would do");
    refuses_nodes("z = { type = 'sum', terms = §'0.5s' }", "no node is named `0.5s`");
    let text = "output = 'z'\nnodes.z = { type = 'sum', terms = '220Hz' }";
    let error = load_with(&bare_registry(), &[("main.toml", text)]).map(drop).unwrap_err();
    assert!(!error.message().contains("a number"), "{error}");
}
