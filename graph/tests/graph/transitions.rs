use patchlight_graph::*;

use crate::sketch::*;

fn between(old: &str, new: &str) -> Option<Plan> {
    let [old, new] = [old, new].map(|text| compile(&sketch(text), "z"));
    new.diff(&old).transition().map(|transition| transition.plan().clone())
}

#[test]
fn each_node_of_either_plan_runs_once_and_only_changed_edges_fade() {
    let plan = between("a>old>z s>z.side", "a>new>z s>z.side").unwrap();
    assert_eq!(names(plan.steps()), "a new old s z");
    assert_eq!(["z", "old", "new"].map(|node| reads(&plan, node)), ["+new -old s", "a", "a"]);
}

#[test]
fn an_edge_that_stays_in_a_fan_in_does_not_fade_and_both_orders_hold() {
    assert_eq!(reads(&between("a>z b>z c>z", "x>z b>z").unwrap(), "z"), "+x -a b -c");
    assert_eq!(reads(&between("a>z a>z", "a>z a~z").unwrap(), "z"), "a +~a -a");
}

#[test]
fn each_step_leads_back_to_the_plans_that_it_comes_from() {
    let [old, new] = ["old>z", "new>z"].map(|text| compile(&sketch(text), "z"));
    let transition = new.diff(&old).transition().unwrap();
    let origins = |node| {
        let step = step(transition.plan(), node);
        (transition.old_step(step).map(name), transition.new_step(step).map(name))
    };
    assert_eq!(origins("old"), (Some("old"), None));
    assert_eq!(origins("new"), (None, Some("new")));
    assert_eq!(origins("z"), (Some("z"), Some("z")));
}

#[test]
fn there_is_no_transition_when_two_nodes_in_a_row_change_places() {
    assert!(between("x>a>b>z", "x>b>a>z").is_none());
}

#[test]
fn old_and_new_edges_may_form_a_loop_if_it_has_a_delay() {
    let plan = between("a>b>z", "b~a>z").unwrap();
    assert_eq!(plan.groups().map(Group::stride).collect::<Vec<_>>(), [Some(1), None]);
}

#[test]
fn the_roots_of_both_plans_outlive_the_run() {
    let graph = sketch("a>b>c>d");
    let (old, new) = (compile(&graph, "a"), compile(&graph, "d"));
    assert_eq!(names(new.diff(&old).transition().unwrap().plan().roots()), "d a");
}

#[test]
fn a_value_is_as_wide_as_the_wider_of_its_versions() {
    let [old, new] =
        [5, 1].map(|class| compile(&sketch_with(&[("z", giving(out().class(Class(class))))], ""), "z"));
    assert_eq!(new.diff(&old).transition().unwrap().plan().slots(), [Class(5)]);
}

#[test]
fn the_pins_and_taps_of_the_new_plan_hold() {
    let graph = sketch("a>b>c>z spare");
    let request = request(&graph, "z").pin(id(&graph, "a")).tap(id(&graph, "spare")).tap(id(&graph, "b"));
    let (old, new) = (compile(&sketch("z"), "z"), graph.compile(&request).unwrap());
    let transition = new.diff(&old).transition().unwrap();
    let plan = transition.plan();
    assert_eq!(step(plan, "b").taps().map(|tap| tap.0).collect::<Vec<_>>(), [1]);
    assert_eq!(plan.values().filter(|value| value.place() == place(plan, "a")).count(), 1);
}

#[test]
fn the_plan_of_a_transition_outlives_the_two_that_it_joins() {
    let plan = {
        let [old, new] = ["old>z", "new>z"].map(|text| compile(&sketch(text), "z"));
        new.diff(&old).transition().unwrap().into_plan()
    };
    assert_eq!((names(plan.steps()), reads(&plan, "z")), ("new old z".into(), "+new -old".into()));
}

fn overlay(old: &str, new: &str) -> Option<Plan> {
    let [old, new] = [old, new].map(|text| compile(&sketch(text), "z"));
    new.diff(&old).overlay()
}

#[test]
fn an_overlay_is_the_new_plan_with_the_old_edges_too() {
    let plan = overlay("a>z", "a>b>c>z").unwrap();
    assert_eq!((names(plan.steps()), reads(&plan, "z")), ("a b c z".into(), "+c -a".into()));
    assert_eq!(plan.values().filter(|value| value.place() == place(&plan, "a")).count(), 1);
}

#[test]
fn there_is_no_overlay_when_a_node_is_gone_or_an_old_edge_runs_backwards() {
    assert!(overlay("a>b>z", "a>z").is_none());
    assert!(overlay("x>a>b>z", "x>b>a>z").is_none());
}
