//! Tables in Markdown, ready for the docs.

use std::fmt;

/// Columns of labels, set left, and then columns of figures, set right.
pub(crate) struct Table {
    labels: usize,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub(crate) fn new(labels: &[&str], figures: &[&str]) -> Self {
        let header = labels
            .iter()
            .chain(figures)
            .map(|&title| title.to_owned())
            .collect();
        Self {
            labels: labels.len(),
            rows: vec![header],
        }
    }

    pub(crate) fn row(&mut self, cells: &[&dyn fmt::Display]) {
        assert_eq!(
            cells.len(),
            self.rows[0].len(),
            "a row needs one cell for each column"
        );
        self.rows
            .push(cells.iter().map(ToString::to_string).collect());
    }

    fn width(&self, column: usize) -> usize {
        self.rows
            .iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, row) in self.rows.iter().enumerate() {
            for (column, cell) in row.iter().enumerate() {
                match self.width(column) {
                    width if column < self.labels => write!(f, "| {cell:<width$} ")?,
                    width => write!(f, "| {cell:>width$} ")?,
                }
            }
            writeln!(f, "|")?;
            if index == 0 {
                for column in 0..row.len() {
                    let end = if column < self.labels { '-' } else { ':' };
                    write!(f, "|{}{end}", "-".repeat(self.width(column) + 1))?;
                }
                writeln!(f, "|")?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_go_left_and_figures_right() {
        let mut table = Table::new(&["What"], &["µs"]);
        table.row(&[&"a", &1.25]);
        assert_eq!(
            table.to_string(),
            "| What |   µs |\n|------|-----:|\n| a    | 1.25 |\n"
        );
    }
}
