//! A spreadsheet on `patchlight-graph` alone, to show that the graph knows nothing of sound or pictures.
//!
//! It reads commands from standard input. With none, it plays an example.

mod address;
mod formula;
mod memory;
mod sheet;

use std::error::Error;
use std::io::{self, IsTerminal, Write};

use patchlight_graph::{ErrorKind, Format};

use crate::address::Address;
use crate::formula::Formula;
use crate::sheet::Sheet;

const HELP: &str = "\
A1 = 12            set a cell, or empty it with nothing after the `=`
B1 = A1*2+1        formulas have + - * / ( ), SUM(A1:A9) and PREV(A1)
step [COUNT]       let time pass: PREV(A1) is what A1 held one step ago
show [A1:F12]      print the cells in view, or bring others into view
plan               print the order in which cells are worked out
example, help, quit";

const EXAMPLE: &str = "\
# Three expenses, and what they leave of a monthly wage of 2,000.
A1 = 900
A2 = 350
A3 = 150
A4 = SUM(A1:A3)
B1 = 2000
B4 = B1 - A4
# Savings are last month's, with interest, and what is left this month.
C1 = 0.004
C4 = PREV(C4) * (1 + C1) + B4
show
step 11
show
# A higher rate reaches only one other cell.
C1 = 0.005
# The wage cannot depend on what is left of it.
B1 = B4 * 4
show
plan";

fn main() -> Result<(), Box<dyn Error>> {
    let (mut sheet, mut out) = (Sheet::new("A1:F12".parse()?)?, io::stdout());
    if io::stdin().is_terminal() {
        writeln!(out, "{HELP}")?;
    }
    let mut lines = io::stdin().lines().peekable();
    if lines.peek().is_none() {
        writeln!(out, "{}", answer(&mut sheet, "example"))?;
    }
    for line in lines {
        match line?.trim() {
            "quit" => break,
            "" => {}
            line => writeln!(out, "{}", answer(&mut sheet, line))?,
        }
    }
    Ok(())
}

fn answer(sheet: &mut Sheet, line: &str) -> String {
    obey(sheet, line).unwrap_or_else(|error| format!("refused: {error}"))
}

fn obey(sheet: &mut Sheet, line: &str) -> Result<String, Box<dyn Error>> {
    if let Some((cell, formula)) = line.split_once('=') {
        return match sheet.set(cell.trim().parse()?, Formula::parse(formula)?) {
            Err(error) if error.kind() == ErrorKind::Cycle => {
                let hint = format!("read PREV({})", error.cycle_nodes().next().unwrap_or_default());
                Err(error.with_hint(&hint).into())
            }
            outcome => Ok(worked_out(&outcome?)),
        };
    }
    Ok(match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["step"] => worked_out(&sheet.step()),
        ["step", count] => {
            let count: u16 = count.parse().map_err(|_| "the count is a whole number up to 65535")?;
            worked_out(&(0..count).fold(Vec::new(), |_, _| sheet.step()))
        }
        ["show"] => table(sheet),
        ["show", area] => {
            sheet.look_at(area.parse()?)?;
            table(sheet)
        }
        ["plan"] => sheet.plan().export(Format::Text).trim_end().into(),
        ["example"] => play_example(sheet)?,
        ["help"] => HELP.into(),
        _ => return Err("that is not a command; try `help`".into()),
    })
}

fn play_example(sheet: &mut Sheet) -> Result<String, Box<dyn Error>> {
    *sheet = Sheet::new("A1:F12".parse()?)?;
    let play = |line: &str| match line.starts_with('#') {
        true => format!("\n{line}"),
        false => format!("> {line}\n{}", answer(sheet, line)),
    };
    Ok(EXAMPLE.lines().map(play).collect::<Vec<_>>().join("\n").trim_start().into())
}

fn worked_out(cells: &[Address]) -> String {
    let names: Vec<_> = cells.iter().map(Address::to_string).collect();
    format!("worked out {}", if names.is_empty() { "nothing".into() } else { names.join(", ") })
}

/// The cells in view, without the empty rows and columns at the far sides.
fn table(sheet: &Sheet) -> String {
    let first = sheet.view().first;
    let filled = sheet.view().cells().filter(|&cell| sheet.value(cell).is_some());
    let (last_row, last_column) = filled
        .fold((first.row, first.column), |(row, column), cell| (row.max(cell.row), column.max(cell.column)));
    let line = |head: String, text: &dyn Fn(char) -> String| {
        let cells: String =
            (first.column..=last_column).map(|column| format!(" {:>11}", text(column))).collect();
        format!("{head:>3}{cells}").trim_end().to_owned()
    };
    let row = |row: u8| {
        line(row.to_string(), &|column| sheet.value(Address { row, column }).map_or(String::new(), number))
    };
    let head = line(String::new(), &|column| column.into());
    [head].into_iter().chain((first.row..=last_row).map(row)).collect::<Vec<_>>().join("\n")
}

fn number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        0.001..1e7 => format!("{value:.3}").trim_end_matches('0').trim_end_matches('.').into(),
        _ => format!("{value:.3e}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sheet() -> Sheet {
        Sheet::new("A1:F12".parse().unwrap()).unwrap()
    }

    #[test]
    fn the_example_saves_what_the_annuity_formula_says_and_refuses_only_its_cycle() {
        let printed = answer(&mut sheet(), "example");
        assert!(printed.contains(&number(600.0 * (1.004_f64.powi(12) - 1.0) / 0.004)), "{printed}");
        assert!(printed.contains("> C1 = 0.005\nworked out C1, C4\n"), "{printed}");
        let refusals: Vec<_> = printed.lines().filter(|line| line.starts_with("refused")).collect();
        assert_eq!(refusals, ["refused: these nodes form a cycle: `B1` -> `B4` -> `B1`"]);
        assert!(printed.contains("delay one of its edges; read PREV(B1)"), "{printed}");
    }

    #[test]
    fn a_bad_command_is_refused() {
        for line in ["frobnicate", "step -1", "show A1:", "= 3", "A1 = )"] {
            assert!(answer(&mut sheet(), line).starts_with("refused: "), "{line}");
        }
    }
}
