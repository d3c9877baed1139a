//! Finds the links by which a pupil's folder would hold a classmate's work, or the answers.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::rows::Rows;
use super::walk::Entry;

/// Takes away the path of each file that a link leads to among another pupil's files, or in one of
/// the `guarded` folders. A link to any other place may be how the teacher gathered the work.
pub fn cut(entries: &mut [Entry], rows: &Rows, guarded: &[PathBuf]) {
    let mut owners: HashMap<PathBuf, Vec<(usize, &str)>> = HashMap::new();
    for (pupil, works) in &rows.by_pupil {
        for work in works {
            if let Ok(real) = entries[work.entry].path.canonicalize() {
                owners.entry(real).or_default().push((work.entry, pupil));
            }
        }
    }
    for (real, paths) in owners {
        let is_guarded = guarded.iter().any(|folder| real.starts_with(folder));
        let nearest = paths.iter().min_by_key(|(index, _)| links_in(&entries[*index].path));
        let Some(&(first, owner)) = nearest else { continue };
        let fewest_links = links_in(&entries[first].path);
        for &(index, pupil) in &paths {
            let is_borrowed = pupil != owner && links_in(&entries[index].path) > fewest_links;
            if is_guarded || is_borrowed {
                entries[index].path = PathBuf::new();
                entries[index].trouble =
                    Some("it is a link to a file that is not the pupil's".into());
            }
        }
    }
}

fn links_in(path: &Path) -> usize {
    path.ancestors().filter(|part| part.is_symlink()).count()
}
