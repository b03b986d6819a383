//! Where a cell is.

use std::fmt;
use std::str::FromStr;

/// A cell from `A1` to `Z99`. Addresses sort row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub row: u8,
    pub column: char,
}

/// A rectangle of cells, such as `A1:C9`, or one cell.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub first: Address,
    pub last: Address,
}

impl Area {
    /// Its cells, row by row.
    pub fn cells(self) -> impl Iterator<Item = Address> {
        let columns = self.first.column..=self.last.column;
        (self.first.row..=self.last.row)
            .flat_map(move |row| columns.clone().map(move |column| Address { row, column }))
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut characters = text.chars();
        match (characters.next().map(|letter| letter.to_ascii_uppercase()), characters.as_str().parse()) {
            (Some(column @ 'A'..='Z'), Ok(row @ 1..=99)) => Ok(Self { row, column }),
            _ => Err(format!("`{text}` is not a cell; they run from A1 to Z99")),
        }
    }
}

impl FromStr for Area {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (a, b) = text.split_once(':').unwrap_or((text, text));
        let (a, b): (Address, Address) = (a.parse()?, b.parse()?);
        Ok(Self {
            first: Address { row: a.row.min(b.row), column: a.column.min(b.column) },
            last: Address { row: a.row.max(b.row), column: a.column.max(b.column) },
        })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.column, self.row)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_area_may_be_given_by_any_two_corners() {
        let cells: Vec<_> = "b1:A2".parse::<Area>().unwrap().cells().map(|cell| cell.to_string()).collect();
        assert_eq!(cells, ["A1", "B1", "A2", "B2"]);
    }

    #[test]
    fn addresses_off_the_sheet_are_refused() {
        assert!(
            ["", "A", "A0", "A100", "AA1", "é1", "11"].iter().all(|text| text.parse::<Address>().is_err())
        );
    }
}
