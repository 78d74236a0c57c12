//! Aligned columns for reports.

/// Pads each column to its widest cell. `alignment` has an `l` or an `r` for each column.
pub fn table(alignment: &str, rows: &[Vec<String>]) -> String {
    let width = |column| rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.chars().count()).max();
    let widths: Vec<usize> = (0..alignment.len()).map(|column| width(column).unwrap_or(0)).collect();
    let mut text = String::new();
    for row in rows {
        let pad = |((cell, &width), side): ((&String, &usize), char)| match side {
            'r' => format!("{cell:>width$}"),
            _ => format!("{cell:<width$}"),
        };
        let cells: Vec<String> = row.iter().zip(&widths).zip(alignment.chars()).map(pad).collect();
        text += cells.join("  ").trim_end();
        text.push('\n');
    }
    text
}

/// A row of anything that prints.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use row;
