//! A column that a table must have, and what to say if it has not.

use super::header::Table;
use super::names::column_of;
use crate::import::error::Fault;
use crate::import::notes::quoted_list;

#[derive(Clone, Copy)]
pub struct WantedColumn<'a> {
    /// The first is also the name of its role, such as `source`.
    usual_names: &'a [&'a str],
    chosen: Option<&'a str>,
    can_be_chosen: bool,
}

impl<'a> WantedColumn<'a> {
    pub fn named(usual_names: &'a [&'a str]) -> Self {
        Self { usual_names, chosen: None, can_be_chosen: false }
    }

    pub fn chosen_or_named(chosen: Option<&'a str>, usual_names: &'a [&'a str]) -> Self {
        Self { usual_names, chosen: chosen.filter(|name| !name.is_empty()), can_be_chosen: true }
    }

    pub fn names(self) -> Vec<&'a str> {
        self.chosen.map_or_else(|| self.usual_names.to_vec(), |name| vec![name])
    }

    fn fault(self, header: &[String]) -> Fault {
        let role = self.usual_names[0];
        let columns = quoted_list(header.iter().filter(|name| !name.is_empty()));
        Fault::new(match self.chosen {
            Some(name) => format!("{name:?} was chosen as the {role}, but the columns are {columns}"),
            None if self.can_be_chosen => {
                format!("no column is called `{role}`, so choose the {role} (--{role}-column) among {columns}")
            }
            None => format!("no column is called `{role}`; the columns are {columns}"),
        })
    }
}

/// Names the first of the columns that the table lacks. `None` if it has no header to look at.
pub fn missing_column(text: &str, wanted: &[WantedColumn]) -> Option<Fault> {
    let header = Table::top(text, 0)?.header;
    let missing = wanted.iter().find(|column| column_of(&header, &column.names()).is_none())?;
    let first_name = header.iter().find(|name| !name.is_empty())?;
    let lines_above = text.lines().position(|line| line.contains(first_name.as_str())).unwrap_or(0);
    Some(missing.fault(&header).with_line(lines_above + 1))
}
