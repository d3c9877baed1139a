//! A problem's title and statement, from its crate's README.

use judge::Statement;
use judge::util::read_string;

use super::Problem;

pub fn of(problem: &Problem) -> Statement {
    let readme = read_string(&problem.path("README.md")).unwrap_or_default();
    let title = readme.lines().find_map(|line| line.strip_prefix("# ")).unwrap_or(problem.name);
    Statement { title: title.trim_matches('`').into(), text: problem_section(&readme) }
}

/// What stands under `## Problem`, up to the next heading as high. A line of pixels is no heading.
fn problem_section(readme: &str) -> Option<String> {
    let mut section = String::new();
    let mut is_code = false;
    for line in readme.lines().skip_while(|line| line.trim_end() != "## Problem").skip(1) {
        if line.starts_with("```") {
            is_code = !is_code;
        }
        if !is_code && (line.starts_with("## ") || line.starts_with("# ")) {
            break;
        }
        section += &format!("{line}\n");
    }
    let section = section.trim();
    (!section.is_empty()).then(|| format!("{section}\n"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_statement_ends_at_the_next_heading_outside_code() {
        let readme =
            "# A\n\n## Problem\r\n\nAdd.\n### Input\n```\n## ##\n```\n\n## Approach\nSecret.";
        assert_eq!(super::problem_section(readme).unwrap(), "Add.\n### Input\n```\n## ##\n```\n");
        assert_eq!(super::problem_section("# A\n## Approach\nSecret."), None);
    }
}
