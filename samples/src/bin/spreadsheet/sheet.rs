//! The cells as a graph. All the ordering, culling and cycle finding is the graph's.

use patchlight_graph::{
    Edit, Error, Graph, Input, Node, NodeId, NodeType, Output, Plan, PortType, Read, Request, Step, Sweeps,
};

use crate::address::{Address, Area};
use crate::formula::{Formula, Reference};
use crate::memory::Memory;

const NUMBER: PortType = PortType::new("number");

/// A cell is a node that bears its address. `PREV(A1)` is an unnamed node with a delayed edge from that cell.
pub struct Sheet {
    graph: Graph<Formula>,
    node_type: NodeType,
    view: Area,
    plan: Plan,
    memory: Memory,
}

impl Sheet {
    pub fn new(view: Area) -> Result<Self, Error> {
        let operands = Input::new("operands", NUMBER).many().optional();
        let node_type = NodeType::new("formula", [operands], [Output::new("value", NUMBER)]);
        let graph = Graph::new();
        let plan = graph.compile(&Request::new())?;
        Ok(Self { graph, node_type, view, memory: Memory::new(&plan, &[]), plan })
    }

    /// Sets a cell, and returns the cells that were worked out anew. A cycle is refused, and changes nothing.
    pub fn set(&mut self, address: Address, formula: Formula) -> Result<Vec<Address>, Error> {
        let node_type = &self.node_type;
        let node_of = |edit: &mut Edit<Formula>, address: Address| match edit.named(&address.to_string()) {
            Some(node) => Ok(node),
            None => edit.add(Node::new(node_type, Formula::default()).named(&address.to_string())),
        };
        let cell = self.graph.edit(|edit| {
            let cell = node_of(edit, address)?;
            edit.disconnect_all(cell)?;
            for &reference in &formula.references {
                let source = match reference {
                    Reference::Current(address) => node_of(edit, address)?,
                    Reference::Previous(address) => {
                        let (source, previous) =
                            (node_of(edit, address)?, edit.add(Node::new(node_type, Formula::copy()))?);
                        edit.connect_delayed(source, previous)?;
                        previous
                    }
                };
                edit.connect(source, cell)?;
            }
            edit.replace(cell, Node::new(node_type, formula))?;
            edit.remove_unused(&[]);
            Ok::<_, Error>(cell)
        })?;
        self.replan(Some(cell))
    }

    /// Shows other cells. Those that nothing in view depends on are culled, and cost nothing.
    pub fn look_at(&mut self, view: Area) -> Result<Vec<Address>, Error> {
        self.view = view;
        self.replan(None)
    }

    /// Lets time pass: each `PREV` now gives what its cell held until now.
    pub fn step(&mut self) -> Vec<Address> {
        let changed = |read: Read<'_>| read.is_delayed() && self.memory.has_changed(read.value());
        let news: Vec<bool> = self.plan.steps().map(|step| step.reads().any(changed)).collect();
        self.memory.advance();
        self.recalculate(&news)
    }

    /// The value of a cell in view, unless the cell is empty.
    pub fn value(&self, address: Address) -> Option<f64> {
        let cell = self.graph.named(&address.to_string()).filter(|&cell| !self.graph[cell].is_empty())?;
        self.memory.kept(self.plan.value(cell)?)
    }

    pub fn view(&self) -> Area {
        self.view
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    fn replan(&mut self, edited: Option<NodeId>) -> Result<Vec<Address>, Error> {
        let mut wanted: Vec<_> =
            self.view.cells().filter_map(|cell| self.graph.named(&cell.to_string())).collect();
        let mut request = Request::new().roots(wanted.iter().copied());
        // Each `PREV` and the cell that it reads have to keep up with time even when they are out of view.
        for previous in self.graph.nodes().filter(|node| node.name().is_none()) {
            wanted.extend(self.graph.edges_into(previous.id())?.iter().map(|edge| edge.from.0));
            request = request.root(previous.id());
        }
        let plan = self.graph.compile(&wanted.iter().copied().fold(request, Request::pin))?;

        let mut memory = Memory::new(&plan, &wanted);
        let diff = plan.diff(&self.plan);
        let is_news = |step: Step<'_>| {
            let lacks_value = memory.inherit(step.output(0), diff.old_value(step.output(0)), &self.memory);
            lacks_value || Some(step.node().id()) == edited
        };
        let news: Vec<bool> = plan.steps().map(is_news).collect();
        (self.plan, self.memory) = (plan, memory);
        Ok(self.recalculate(&news))
    }

    /// Runs what the news reaches, and also the cells out of view that those read, since their slots are shared.
    fn recalculate(&mut self, news: &[bool]) -> Vec<Address> {
        let Self { graph, plan, memory, .. } = self;
        let (mut forward, mut backward) = (Sweeps::new(plan), Sweeps::new(plan));
        // What a `PREV` reads changes only when time passes, and then it is in the news.
        forward.forward(plan, |step, fed| news[step.index()] || (fed && step.node().name().is_some()));
        let is_stale = |step: Step<'_>| forward.is_active(step) || memory.kept(step.output(0)).is_none();
        backward.backward(plan, |step, _| is_stale(step));

        let due: Vec<_> = plan.steps().filter(|&step| backward.is_needed(step) && is_stale(step)).collect();
        for &step in &due {
            let result = graph[step.node().id()].evaluate(step.reads().map(|read| memory.read(read)));
            memory.write(step.output(0), result);
        }
        let filled = due.iter().map(|step| step.node()).filter(|node| !graph[node.id()].is_empty());
        filled.filter_map(|node| node.name()?.parse().ok()).collect()
    }
}

#[cfg(test)]
mod tests {
    use patchlight_graph::ErrorKind;

    use super::*;

    /// A sheet that shows only column A.
    fn sheet(cells: &[(&str, &str)]) -> Sheet {
        let mut sheet = Sheet::new("A1:A9".parse().unwrap()).unwrap();
        for (cell, formula) in cells {
            set(&mut sheet, cell, formula).unwrap();
        }
        sheet
    }

    fn set(sheet: &mut Sheet, cell: &str, formula: &str) -> Result<String, Error> {
        sheet.set(cell.parse().unwrap(), Formula::parse(formula).unwrap()).map(names)
    }

    fn names(cells: Vec<Address>) -> String {
        cells.iter().map(Address::to_string).collect::<Vec<_>>().join(" ")
    }

    fn column(sheet: &Sheet) -> Vec<f64> {
        sheet.view().cells().filter_map(|cell| sheet.value(cell)).collect()
    }

    #[test]
    fn formulas_may_come_before_the_cells_that_they_read() {
        let sheet = sheet(&[("A1", "=A2*B2+SUM(A2:A9)"), ("A2", "3"), ("B2", "10"), ("A9", "=A2-1")]);
        assert_eq!(column(&sheet), [35.0, 3.0, 2.0]);
    }

    #[test]
    fn only_what_an_edit_reaches_is_worked_out_again() {
        let mut sheet =
            sheet(&[("A1", "1"), ("A2", "2"), ("A3", "=A1*10"), ("A4", "=A2*10"), ("A5", "=PREV(A5)+1")]);
        assert_eq!(set(&mut sheet, "A2", "5").unwrap(), "A2 A4");
        assert_eq!(column(&sheet), [1.0, 5.0, 10.0, 50.0, 1.0]);
    }

    #[test]
    fn cells_out_of_view_run_only_when_a_cell_in_view_needs_them() {
        let mut sheet = sheet(&[("B1", "2"), ("B2", "=B1*B1"), ("A1", "1"), ("A2", "=A1+B2"), ("A3", "7")]);
        assert_eq!(set(&mut sheet, "C1", "=B2+1").unwrap(), "");
        assert_eq!(set(&mut sheet, "A3", "8").unwrap(), "A3");
        assert_eq!(set(&mut sheet, "A1", "10").unwrap(), "A1 B1 B2 A2");
        assert_eq!(column(&sheet), [10.0, 14.0, 8.0]);
        sheet.look_at("C1".parse().unwrap()).unwrap();
        assert_eq!(column(&sheet), [5.0]);
    }

    #[test]
    fn a_cycle_is_refused_with_its_cells_and_changes_nothing() {
        let mut sheet = sheet(&[("A1", "1"), ("A2", "=A1+1"), ("A3", "=A2+1")]);
        let error = set(&mut sheet, "A1", "=A3+Z9").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cycle);
        assert!(error.message().contains("`A1` -> `A2` -> `A3` -> `A1`"));
        assert_eq!((column(&sheet), sheet.graph.len()), (vec![1.0, 2.0, 3.0], 3));
    }

    #[test]
    fn steps_give_the_fibonacci_numbers_through_edits_and_out_of_view() {
        let mut sheet = sheet(&[("B1", "=PREV(A1)"), ("A1", "=PREV(A1)+PREV(B1)+1-PREV(C1)"), ("C1", "1")]);
        for fibonacci in [1.0, 1.0, 2.0, 3.0, 5.0, 8.0, 13.0] {
            set(&mut sheet, "A2", "=A1*2").unwrap();
            assert_eq!(column(&sheet), [fibonacci, 2.0 * fibonacci]);
            sheet.step();
        }
    }

    #[test]
    fn time_passes_out_of_view_too() {
        let mut sheet = sheet(&[("B1", "=PREV(B1)+1"), ("B2", "=B1*10"), ("B3", "=PREV(B2)")]);
        sheet.step();
        sheet.step();
        sheet.look_at("B1:B3".parse().unwrap()).unwrap();
        assert_eq!(column(&sheet), [3.0, 30.0, 20.0]);
    }

    #[test]
    fn a_step_in_which_nothing_changes_runs_nothing() {
        let mut sheet = sheet(&[("A1", "4"), ("A2", "=PREV(A1)")]);
        assert_eq!([names(sheet.step()), names(sheet.step())], ["A2", ""]);
        assert_eq!(column(&sheet), [4.0, 4.0]);
    }
}
