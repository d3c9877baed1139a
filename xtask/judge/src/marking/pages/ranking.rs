//! A class's ranking: on screen, as a plain sheet and as a workbook.

use std::collections::HashMap;

use anyhow::Result;
use rust_xlsxwriter::{Format, Workbook};

use crate::class::Sheet;
use crate::files::shown::{escaped, padding, widest};
use crate::files::text::BYTE_ORDER_MARK;
use crate::marking::marks::{MarkedPupil, Marks};

const PUPIL_COLUMN: usize = 1;
/// Excel holds no more in a cell.
const LONGEST_CELL: usize = 32_767;

enum Cell {
    Text(String),
    Number(f64),
}

impl Cell {
    fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Number(number) => number.to_string(),
        }
    }
}

/// The headings, and then a row for each pupil.
fn rows(marks: &Marks) -> Vec<Vec<Cell>> {
    let mut headings = vec!["rank", "pupil"];
    headings.extend(marks.problems.iter().map(|problem| problem.name.as_str()));
    headings.push("total");
    let mut rows = vec![headings.into_iter().map(|heading| Cell::Text(heading.into())).collect()];
    for (rank, pupil) in marks.ranking() {
        let pupil = &marks.pupils[pupil];
        let mut row = vec![Cell::Number(rank as f64), Cell::Text(pupil.name.clone())];
        row.extend(pupil.marks.iter().map(|mark| Cell::Number(mark.points())));
        row.push(Cell::Number(pupil.total()));
        rows.push(row);
    }
    rows
}

pub fn table(marks: &Marks) -> String {
    let rows = rows(marks);
    let shown = |cell: &Cell| escaped(&cell.text());
    let width_of =
        |column: usize| widest(&Vec::from_iter(rows.iter().map(|row| shown(&row[column]))));
    let widths = Vec::from_iter((0..rows[0].len()).map(width_of));
    let mut table = String::new();
    for row in &rows {
        let mut cells = Vec::new();
        for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
            let text = shown(cell);
            let spaces = padding(&text, width);
            cells.push(if column == PUPIL_COLUMN { text + &spaces } else { spaces + &text });
        }
        table += &(cells.join("  ") + "\n");
    }
    table
}

pub fn csv(marks: &Marks) -> Result<Vec<u8>> {
    to_csv(rows(marks), b',')
}

/// The school's own sheet with the marks after its columns. Its pupils are the first of the `roster`.
pub fn gradebook(marks: &Marks, sheet: &Sheet, roster: &[Vec<String>]) -> Result<Vec<u8>> {
    let texts = |cells: &[String]| Vec::from_iter(cells.iter().cloned().map(Cell::Text));
    let mut ranked = rows(marks)
        .into_iter()
        .map(|mut row| (row[PUPIL_COLUMN].text(), row.split_off(PUPIL_COLUMN + 1)));
    let mut rows = vec![texts(&sheet.header)];
    rows[0].extend(ranked.next().into_iter().flat_map(|(_, headings)| headings));
    let mut by_pupil = HashMap::<_, _>::from_iter(ranked);
    for (cells, names) in sheet.rows.iter().zip(roster) {
        rows.push(
            texts(cells)
                .into_iter()
                .chain(by_pupil.remove(&names[0]).unwrap_or_default())
                .collect(),
        );
    }
    to_csv(rows, sheet.separator)
}

/// Excel needs the byte order mark to see UTF-8, and an apostrophe not to see a formula.
fn to_csv(rows: Vec<Vec<Cell>>, separator: u8) -> Result<Vec<u8>> {
    let as_text = |cell: &Cell| match cell {
        Cell::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{text}")
        }
        // Semicolons part the cells where a comma is the decimal sign.
        Cell::Number(_) if separator == b';' => cell.text().replace('.', ","),
        _ => cell.text(),
    };
    let mut sheet =
        csv::WriterBuilder::new().delimiter(separator).from_writer(BYTE_ORDER_MARK.to_vec());
    for row in rows {
        sheet.write_record(row.iter().map(as_text))?;
    }
    Ok(sheet.into_inner()?)
}

/// The same, with a column on the marks for which no test was run, and one on those that the
/// teacher has adjusted.
pub fn workbook(marks: &Marks) -> Result<Vec<u8>> {
    let mut rows = rows(marks);
    rows[0].extend(["not judged", "adjusted"].map(|heading| Cell::Text(heading.into())));
    for (row, (_, pupil)) in rows[1..].iter_mut().zip(marks.ranking()) {
        row.push(Cell::Text(why_not_run(marks, &marks.pupils[pupil])));
        row.push(Cell::Text(by_hand(marks, &marks.pupils[pupil])));
    }

    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Ranking")?;
    sheet.set_row_format(0, &Format::new().set_bold())?;
    for (row, cells) in (0..).zip(&rows) {
        for (column, cell) in (0..).zip(cells) {
            match cell {
                Cell::Text(text) => sheet.write_string(
                    row,
                    column,
                    &text[..text.floor_char_boundary(LONGEST_CELL)],
                )?,
                Cell::Number(number) => sheet.write_number(row, column, *number)?,
            };
        }
    }
    sheet.set_freeze_panes(1, 2)?.autofit();
    sheet.set_landscape().set_print_fit_to_pages(1, 0);
    Ok(workbook.save_to_buffer()?)
}

fn why_not_run(marks: &Marks, pupil: &MarkedPupil) -> String {
    let mut reasons = Vec::new();
    for (problem, mark) in marks.problems.iter().zip(&pupil.marks) {
        if let Some(reason) = mark.why_not_run() {
            reasons.push(format!("{}: {}", problem.name, reason.trim_end_matches('.')));
        }
    }
    if let Some(names) = &pupil.unassigned {
        reasons.push(format!("not assigned: {names}"));
    }
    reasons.join("; ")
}

fn by_hand(marks: &Marks, pupil: &MarkedPupil) -> String {
    let mut lines = Vec::new();
    for (problem, mark) in marks.problems.iter().zip(&pupil.marks) {
        lines.extend(mark.by_hand().map(|line| format!("{}: {line}", problem.name)));
    }
    lines.join("; ")
}
