use patchlight_graph::*;
use serde_json::json;

use crate::sketch::*;

const ODD: &str = "\"q\" \\ <b>&amp; 日本\u{ffff}";

/// A loop, a lag, a value in place, a constant, a second output and a culled node.
fn example() -> Plan {
    let types = [("a", split().latency(2)), ("b", giving(out().continues("terms").class(Class(0))))];
    let mut edit = Edit::new(sketch_with(&types, "a.high>b>z z~z b>spare"));
    let half = edit.add(Node::new(&NodeType::new("number", [], [out()]), 0).detail("0.5")).unwrap();
    edit.connect(half, port(&edit, "z.side")).unwrap();
    compile(&edit, "z")
}

fn odd() -> Plan {
    let node_type =
        NodeType::new(ODD, [Input::new(ODD, NUMBER).optional()], [out(), Output::new(ODD, NUMBER)]);
    let mut edit = Edit::default();
    let node = edit.add(Node::new(&node_type, ()).named(ODD).detail("two\nlines\0")).unwrap();
    edit.connect_delayed((node, 1), node).unwrap();
    edit.compile(&Request::new().root(node)).unwrap()
}

fn parse(plan: &Plan) -> serde_json::Value {
    serde_json::from_str(&plan.export(Format::Json)).unwrap()
}

/// The numbers that follow each `start` in the text, up to the next `end`.
fn numbers_after(text: &str, start: &str, end: &str) -> Vec<Vec<f32>> {
    let numbers = |rest: &str| {
        let words = rest.split(end).next().unwrap().split(|c: char| !matches!(c, '0'..='9' | '.' | '-'));
        words.filter_map(|word| word.parse().ok()).collect()
    };
    text.split(start).skip(1).map(numbers).collect()
}

#[test]
fn json_tells_the_order_the_culled_nodes_and_every_read_and_write() {
    let json = parse(&example());
    assert_eq!([&json["order"], &json["culled"]], [&json!(["a", "b", "z"]), &json!(["spare"])]);
    assert_eq!([&json["slots"], &json["histories"]], [3, 1]);
    let z = json!({
        "name": "z", "type": "sum", "detail": "", "stride": 1, "culled": false,
        "reads": [
            {"input": "terms", "from": "b", "output": "out", "delayed": false, "wait": 0},
            {"input": "terms", "from": "z", "output": "out", "delayed": true, "wait": 0},
            {"input": "side", "value": "0.5", "delayed": false, "wait": 2},
        ],
        "writes": [{"output": "out", "place": "history 0", "class": 0, "in_place": false}],
    });
    assert_eq!(json["nodes"][2], z);
    assert_eq!([&json["nodes"][1]["writes"][0]["in_place"], &json["nodes"][3]["culled"]], [true, true]);
}

#[test]
fn unnamed_nodes_are_listed_under_their_type_but_not_in_the_order() {
    let mut edit = Edit::default();
    let only = edit.add(Node::new(&NodeType::new("number", [], [out()]), ()).detail("0.5")).unwrap();
    let json = parse(&edit.compile(&Request::new().root(only)).unwrap());
    assert_eq!([&json["order"], &json["nodes"][0]["name"]], [&json!([]), &json!("number.0")]);
}

#[test]
fn text_has_a_line_for_each_step() {
    let lines = [
        "steps: 3, slots: 3, histories: 1",
        "  a  split -> slot 0, slot 1",
        "  b  sum (terms = a.high) -> slot 1 in place",
        "  z  sum (terms = b + previous z, side = 0.5) -> history 0 [loop, stride 1]",
        "culled: spare",
    ];
    assert_eq!(example().export(Format::Text).lines().collect::<Vec<_>>(), lines);
}

#[test]
fn dot_has_every_edge_with_delayed_ones_dashed() {
    let dot = example().export(Format::Dot);
    let edges = [
        r#"  "a" -> "b" [label="terms", taillabel="high"];"#,
        r#"  "b" -> "z" [label="terms"];"#,
        r#"  "z" -> "z" [label="terms", style=dashed, constraint=false];"#,
        r#"  "b" -> "spare" [label="terms"];"#,
    ];
    assert_eq!(dot.lines().filter(|line| line.contains(" -> ")).collect::<Vec<_>>(), edges);
}

#[test]
fn odd_names_are_escaped_in_every_format() {
    let json = parse(&odd());
    assert_eq!([&json["order"][0], &json["nodes"][0]["detail"]], [ODD, "two\nlines\0"]);
    let dot = odd().export(Format::Dot);
    assert!(dot.contains(r#"  "\"q\" \\ <b>&amp; 日本"#) && !dot.contains('\0'), "{dot}");
    let svg = odd().export(Format::Svg);
    assert!(svg.contains("&lt;b&gt;&amp;amp; 日本") && !svg.contains("<b>"), "{svg}");
    assert!(!svg.contains(['\0', '\u{ffff}']), "XML allows neither");
}

#[test]
fn an_empty_plan_exports_in_every_format() {
    let plan = compile(&sketch(""), "");
    assert_eq!(parse(&plan)["nodes"], json!([]));
    for format in [Format::Text, Format::Dot, Format::Svg] {
        assert!(!plan.export(format).contains("inf") && !plan.export(format).contains("NaN"));
    }
}

#[test]
fn a_picture_holds_all_its_cards_and_edges_and_no_two_cards_overlap() {
    let graph = sketch("a>b>c>d>z a>z b>e>z f>e f>c d~a z~b z~c z~z z~a e~e c>x>y lone");
    let svg = compile(&graph, "z").export(Format::Svg);
    let view = &numbers_after(&svg, "viewBox=\"", "\"")[0];
    let inside = |x: f32, y: f32| {
        (view[0]..view[0] + view[2]).contains(&x) && (view[1]..view[1] + view[3]).contains(&y)
    };
    let cards = numbers_after(&svg, "transform=\"translate(", " rx=");
    assert_eq!(cards.len(), graph.len());
    for (index, a) in cards.iter().enumerate() {
        assert!(inside(a[0], a[1]) && inside(a[0] + a[2], a[1] + a[3]), "{a:?}");
        for b in &cards[..index] {
            assert!((0..2).any(|axis| a[axis] + a[axis + 2] < b[axis] || b[axis] + b[axis + 2] < a[axis]));
        }
    }
    let paths = numbers_after(&svg, " d=\"", "\"");
    assert_eq!(paths.len(), 17);
    assert!(paths.iter().flat_map(|path| path.chunks(2)).all(|point| inside(point[0], point[1])));
}
