use patchlight_files::Files;
use patchlight_graph::*;

use crate::sketch::*;

/// The payload of a node that includes a file is the number of nodes in that file.
pub fn registry() -> Registry<u32> {
    let mut registry = bare_registry();
    let number = NodeType::new("number", [], [out()]);
    let number = move |numbers: &[f64]| match numbers.len() {
        ..=4 => Ok(Node::new(&number, 0)),
        _ => Err("at most four numbers".to_owned()),
    };
    registry.constants(number.clone());
    registry.parameters(number);
    registry.joints(|| Node::new(&sum(), 0).detail("joint"));
    registry
}

/// Has no constants, parameters or joints.
pub fn bare_registry() -> Registry<u32> {
    let mut registry = Registry::new("sheet");
    for (name, node_type) in [
        ("sum", sum()),
        ("split", split()),
        ("title", NodeType::new("title", [], [Output::new("text", WORD)])),
        ("negate", NodeType::new("negate", [Input::new("input", NUMBER)], [out()])),
        ("stamp", NodeType::new("stamp", [Input::new("onto", NUMBER).optional()], [out().continues("onto")])),
    ] {
        registry.add(Recipe::new(name, move |_| Ok(Node::new(&node_type, 0))));
    }
    registry.add(Recipe::new("formula", |keys| {
        let (digits, inputs) = (keys.require("digits")?.whole(0..=9)?, keys.section("inputs")?);
        inputs.iter().for_each(|entry| keys.wire(&entry.key, &entry.value));
        let inputs = inputs.iter().map(|entry| Input::new(&entry.key, NUMBER));
        Ok(Node::new(&NodeType::new("formula", inputs, [out()]), digits as u32))
    }));
    let count =
        |keys: &mut Loading<'_, u32>| Ok(Node::new(&sum(), keys.included("of")?.graph().len() as u32));
    registry.add(Recipe::new("count", count).includes("of"));
    registry
}

/// Files with `kind` put before their first line. The first file is the one to load.
pub fn load_with(
    registry: &Registry<u32>,
    files: &[(&str, &str)],
) -> patchlight_files::Result<Subgraph<u32>> {
    let embedded = files.iter().map(|&(path, text)| (path, format!("kind = 'sheet'\n{text}")));
    registry.load(&Files::embedded(embedded), files[0].0)
}

fn load(files: &[(&str, &str)]) -> Subgraph<u32> {
    load_with(&registry(), files).unwrap()
}

fn plan_of(files: &[(&str, &str)]) -> Plan {
    let loaded = load(files);
    loaded.graph().compile(&Request::new().roots(loaded.outputs().map(|(_, port)| port.0))).unwrap()
}

fn plan(text: &str) -> Plan {
    plan_of(&[("main.toml", text), EFFECT])
}

pub const EFFECT: (&str, &str) = (
    "parts/effect.toml",
    "[inputs]\nsource = {}\namount = 7\n[params]\ndepth = 3\n[outputs]\nwet = 'mix'\nrest = 'cut.high'\n[nodes]
     mix = { type = 'sum', terms = ['source', 'amount', 'depth'] }
     cut = { type = 'split', terms = 'source' }",
);

#[test]
fn nodes_stand_in_any_order_and_types_ignore_case() {
    let plan = plan("output = 'b'\n[nodes.b]\ntype = 'NEGATE'\ninput = 'a.high'\n[nodes.a]\ntype = 'Split'");
    assert_eq!(names(plan.steps()), "a b");
    assert_eq!(step(&plan, "b").reads().next().unwrap().value().port().name(), "high");
    assert_eq!(step(&plan, "a").node().location().unwrap().to_string(), "main.toml:6:8");
}

#[test]
fn a_list_is_a_fan_in_of_references_delayed_edges_and_numbers() {
    let plan = plan(
        "output = 'z'\n[nodes]\na.type = 'sum'
         z = { type = 'sum', terms = [0.5, { previous = 'z' }, 'a', [1, 2]], side = [3, 4] }",
    );
    assert_eq!(reads(&plan, "z"), "0.5 ~z a 1, 2 3, 4");
}

#[test]
fn a_recipe_reads_its_own_keys_and_may_name_its_own_inputs() {
    let text = "output = 'f'\n[nodes]\na.type = 'sum'
                f = { type = 'formula', digits = 4, inputs = { y = { previous = 'f' }, x = 'a' } }";
    let graph = load(&[("main.toml", text)]).into_graph();
    assert_eq!((graph[id(&graph, "f")], reads(&compile(&graph, "f"), "f")), (4, "~f a".into()));
}

#[test]
fn a_parameter_is_a_named_node() {
    let plan = plan("output = 'z'\nparams.rate = [1, 2]\nnodes.z = { type = 'sum', terms = 'rate' }");
    assert_eq!(step(&plan, "rate").node().detail(), "1, 2");
}

#[test]
fn a_files_inputs_and_outputs_are_its_ports_in_the_order_written() {
    let loaded = load(&[EFFECT]);
    assert_eq!(loaded.inputs(), ["source", "amount"].map(|name| id(loaded.graph(), name)));
    let (mix, cut) = (id(loaded.graph(), "mix"), id(loaded.graph(), "cut"));
    assert_eq!(loaded.outputs().collect::<Vec<_>>(), [("wet", (mix, 0)), ("rest", (cut, 1))]);
}

#[test]
fn a_subgraph_takes_its_defaults_unless_inputs_or_params_are_given() {
    let plan = plan(
        r"output = 'two'
          [nodes]
          a.type = 'sum'
          one = { type = 'subgraph', path = 'parts/effect.toml', inputs.source = ['a', { previous = 'two' }] }
          [nodes.two]
          type = 'subgraph'
          path = 'parts\effect.toml'
          inputs = { source = ['one', 'one.rest'], amount = 8 }
          params = { depth = 9 }",
    );
    assert_eq!(reads(&plan, "one/mix"), "a ~two/mix 7 one/depth");
    assert_eq!(reads(&plan, "two/mix"), "one/mix one/cut 8 two/depth");
    assert_eq!(["one/depth", "two/depth"].map(|name| step(&plan, name).node().detail()), ["3", "9"]);
}

#[test]
fn a_path_is_relative_to_the_file_that_holds_it() {
    let plan = plan_of(&[
        ("main.toml", "output = 'outer'\nnodes.outer = { type = 'subgraph', path = 'a/outer.toml' }"),
        ("a/outer.toml", "output = 'inner'\nnodes.inner = { type = 'subgraph', path = '../b/inner.toml' }"),
        ("b/inner.toml", "output = 'leaf'\nnodes.leaf.type = 'sum'"),
    ]);
    assert_eq!(names(plan.steps()), "outer/inner/leaf");
}

#[test]
fn a_recipe_may_include_a_graph_of_its_own() {
    let main = ("main.toml", "output = 'n'\nnodes.n = { type = 'count', of = 'two.toml' }");
    let graph =
        load(&[main, ("two.toml", "output = 'a'\nnodes.a.type = 'sum'\nnodes.b.type = 'sum'")]).into_graph();
    assert_eq!((graph.len(), graph[id(&graph, "n")]), (1, 2));
}

#[test]
fn nodes_go_onto_a_value_by_order_then_by_name_and_readers_see_the_end() {
    let plan = plan(
        "output = 'z'\n[nodes]
         z = { type = 'sum', terms = ['page', { previous = 'page' }] }
         c = { type = 'stamp', onto = 'page' }
         a = { type = 'stamp', onto = 'page', order = 1 }
         page.type = 'stamp'
         d = { type = 'stamp', onto = 'page', order = -0.5 }
         b = { type = 'stamp', onto = 'page' }",
    );
    assert_eq!((names(plan.steps()), reads(&plan, "z")), ("page d b c a z".into(), "a ~a".into()));
    assert!(["d", "b", "c", "a"].iter().all(|node| step(&plan, node).output(0).is_in_place()));
}

#[test]
fn a_node_with_no_onto_input_joins_through_a_joint() {
    let plan = plan("output = 'bus'\nnodes.bus.type = 'sum'\nnodes.a = { type = 'sum', onto = 'bus' }");
    assert_eq!((names(plan.roots()), reads(&plan, "joint")), ("joint".into(), "bus a".into()));
}

#[test]
fn a_subgraph_with_an_onto_input_goes_onto_a_value_through_it() {
    let main = "output = 'page'\nnodes.page.type = 'sum'\nnodes.s = { type = 'subgraph', path = 's', onto = 'page' }";
    for input in ["{}", "0"] {
        let inner = format!(
            "output = 'mark'\ninputs.onto = {input}\nnodes.mark = {{ type = 'sum', terms = 'onto' }}"
        );
        assert_eq!(names(plan_of(&[("main.toml", main), ("s", &inner)]).steps()), "page s/mark");
    }
}

#[test]
fn a_reload_with_other_numbers_has_no_difference() {
    let [old, new] = [[1, 2, 3], [2, 2, 1]].map(|[a, b, c]| {
        plan(&format!("output = 'z'\nparams.p = {a}\nnodes.z = {{ type = 'sum', terms = [{b}, 'p', {c}] }}"))
    });
    assert!(new.diff(&old).is_empty());
}

#[test]
fn a_byte_order_mark_crlf_and_utf16_change_nothing() {
    let text = "\u{feff}kind = 'SHEET'\r\nformat = 1\r\noutput = 'é'\r\n[nodes.'é']\r\ntype = 'sum'\r\n";
    for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let graph = registry().load(&Files::embedded([("a.toml", bytes)]), "a.toml").unwrap().into_graph();
        assert_eq!(graph.node(id(&graph, "é")).unwrap().location().unwrap().line(), 4);
    }
}

#[test]
fn a_loaded_file_tells_where_its_chains_end() {
    let main = "output = 'page'\nnodes.page.type = 'sum'\nnodes.a = { type = 'stamp', onto = 'page' }
                nodes.s = { type = 'subgraph', path = 's', onto = 'page' }";
    let inner = "output = 'mark'\ninputs.onto = {}\nnodes.mark = { type = 'sum', terms = 'onto' }";
    let loaded = load(&[("main.toml", main), ("s", inner)]);
    let graph = loaded.graph();
    let end = |name| loaded.chains().end(graph, id(graph, name)).unwrap().0;
    assert_eq!([end("page"), end("a")], [id(graph, "s/mark"), id(graph, "a")]);
}

#[test]
fn a_recipe_can_give_several_nodes_whose_inputs_are_its_keys() {
    let mut registry = registry();
    registry.add(Recipe::subgraph("twice", |_| {
        let inner = "output = 'b'\ninputs = { input = {}, extra = 7 }
            nodes.a = { type = 'sum', terms = ['input', 'extra'] }\nnodes.b = { type = 'negate', input = 'a' }";
        load_with(&self::registry(), &[("inner.toml", inner)])
    }));
    let load = |keys: &str| {
        let text = format!("output = 't'\nnodes.x.type = 'sum'\nnodes.t = {{ type = 'twice', {keys} }}");
        load_with(&registry, &[("a.toml", &text)]).map(|part| reads(&compile(part.graph(), "t/b"), "t/a"))
    };
    assert_eq!(load("input = 'x'").unwrap(), "x 7");
    assert_eq!(load("input = 'x', extra = 2").unwrap(), "x 2");
    let missing = load("extra = 2").unwrap_err().to_string();
    assert!(missing.starts_with("a.toml:4:") && missing.contains("`input`"), "{missing}");
}
