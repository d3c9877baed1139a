//! A class's marks: the ranking on screen and as a sheet.

use anyhow::Result;

use super::terminal::escaped;
use crate::files::text::BYTE_ORDER_MARK;
use crate::suite::points::round;

/// Rows of cells, the headings first.
pub struct Ranking(Vec<Vec<String>>);

impl Ranking {
    /// `marks` has each pupil's points on each of the `problems`. Equal totals share a rank.
    pub fn new(problems: &[&str], marks: Vec<(&str, Vec<f64>)>) -> Self {
        let with_total =
            |(pupil, points): (_, Vec<f64>)| (pupil, round(points.iter().sum()), points);
        let mut marks: Vec<_> = marks.into_iter().map(with_total).collect();
        marks.sort_by(|a, b| b.1.total_cmp(&a.1));
        let headings = [&["rank", "pupil"], problems, &["total"]].concat();
        let mut rows = vec![headings.into_iter().map(String::from).collect()];
        for (pupil, total, points) in &marks {
            let rank = 1 + marks.partition_point(|other| other.1 > *total);
            let points = points.iter().chain([total]).map(f64::to_string);
            rows.push([rank.to_string(), pupil.to_string()].into_iter().chain(points).collect());
        }
        Self(rows)
    }

    pub fn table(&self) -> String {
        let width =
            |column: usize| self.0.iter().map(|row| escaped(&row[column]).chars().count()).max();
        let widths = Vec::from_iter((0..self.0[0].len()).flat_map(width));
        let cell = |(column, text): (usize, &String)| match widths[column] {
            width if column == 1 => format!("{:width$}", escaped(text)),
            width => format!("{text:>width$}"),
        };
        let line = |row: &Vec<String>| {
            row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ") + "\n"
        };
        self.0.iter().map(line).collect()
    }

    /// Excel needs the byte order mark to see UTF-8, and an apostrophe not to see a formula.
    pub fn csv(&self) -> Result<Vec<u8>> {
        let mut sheet = csv::Writer::from_writer(BYTE_ORDER_MARK.to_vec());
        let as_text = |cell: &String| {
            let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']);
            if is_formula { format!("'{cell}") } else { cell.clone() }
        };
        self.0.iter().try_for_each(|row| sheet.write_record(row.iter().map(as_text)))?;
        Ok(sheet.into_inner()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_totals_share_a_rank_and_no_name_is_a_formula() {
        let marks = vec![
            ("=1+1", vec![0.0, 0.0]),
            ("Ana, Ș", vec![0.1, 0.2]),
            ("Bob", vec![0.3, 0.0]),
            ("Dan", vec![0.0, 100.0]),
        ];
        let ranking = Ranking::new(&["a", "b"], marks);
        assert_eq!(
            String::from_utf8(ranking.csv().unwrap()).unwrap(),
            "\u{FEFF}rank,pupil,a,b,total\n1,Dan,0,100,100\n2,\"Ana, Ș\",0.1,0.2,0.3\n2,Bob,0.3,0,0.3\n4,'=1+1,0,0,0\n"
        );
        assert!(
            ranking
                .table()
                .starts_with("rank  pupil     a    b  total\n   1  Dan       0  100    100\n")
        );
    }
}
