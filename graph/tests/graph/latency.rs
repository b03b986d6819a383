use patchlight_graph::*;

use crate::sketch::*;

fn waits(plan: &Plan, node: &str) -> Vec<u64> {
    step(plan, node).reads().map(Read::wait).collect()
}

#[test]
fn earlier_inputs_wait_for_the_slowest() {
    let types = [("b", sum().latency(10)), ("c", sum().latency(5)), ("d", sum().latency(3))];
    let plan = compile(&sketch_with(&types, "a>z a>b>c>z a>d>z.side"), "z");
    assert_eq!(["a", "b", "c", "z"].map(|node| step(&plan, node).arrival()), [0, 0, 10, 15]);
    assert_eq!(waits(&plan, "z"), [15, 0, 12]);
}

#[test]
fn lag_does_not_cross_a_delayed_edge() {
    let types = [("slow", sum().latency(10)), ("quick", sum().latency(2))];
    let plan = compile(&sketch_with(&types, "slow~z quick>z a>z"), "z");
    assert_eq!((step(&plan, "z").arrival(), waits(&plan, "z")), (2, vec![0, 0, 2]));
}

#[test]
fn lag_does_not_go_round_a_loop() {
    let types = [("slow", sum().latency(10)), ("line", line(32))];
    let plan = compile(&sketch_with(&types, "line>slow>z>line z~slow"), "z");
    assert_eq!(["line", "slow", "z"].map(|node| step(&plan, node).arrival()), [0, 0, 10]);
    assert_eq!(waits(&plan, "line"), [0]);
}

#[test]
fn lags_add_up_beyond_32_bits() {
    let types = ["a", "b"].map(|name| (name, sum().latency(u32::MAX)));
    assert_eq!(step(&compile(&sketch_with(&types, "a>b>z"), "z"), "z").arrival(), 2 * u64::from(u32::MAX));
}
