//! Finds the names that Java insists on, so that a file's own name need not match its class.

#[derive(Debug, Default, PartialEq)]
pub struct Names {
    /// What the file must be called, without `.java`.
    pub file: String,
    /// The class to run, with its package.
    pub class: String,
}

pub fn names(source: &str) -> Names {
    let words = words(source);
    let (mut package, mut public, mut main) = (String::new(), None, None);
    let (mut depth, mut is_public, mut class) = (0, false, "Main");
    for start in 0..words.len() {
        match (depth, &words[start..]) {
            (_, ["{", ..]) => depth += 1,
            (_, ["}", ..]) => depth -= 1,
            (0, ["package", name, ..]) => package = format!("{name}."),
            (0, ["public", ..]) => is_public = true,
            (0, ["class" | "interface" | "enum" | "record", name, ..]) => {
                class = name;
                public = public.or(is_public.then_some(class));
            }
            (1, ["void", "main", ..]) if main.is_none() || public == Some(class) => {
                main = Some(class)
            }
            _ => {}
        }
    }
    let class = main.or(public).unwrap_or(class);
    Names { file: public.unwrap_or(class).into(), class: package + class }
}

/// The names and braces outside comments and literals.
fn words(mut rest: &str) -> Vec<&str> {
    const SKIPPED: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let mut words = Vec::new();
    while let Some(first) = rest.chars().next() {
        if let Some((open, close)) = SKIPPED.iter().find(|(open, _)| rest.starts_with(open)) {
            let mut inside = rest[open.len()..].chars();
            while !inside.as_str().starts_with(close)
                && let Some(character) = inside.next()
            {
                if character == '\\' && open == close {
                    inside.next();
                }
            }
            rest = inside.as_str().strip_prefix(close).unwrap_or_default();
            continue;
        }
        let name = rest.find(|other: char| !other.is_alphanumeric() && !"_$.".contains(other));
        let (word, after) = rest.split_at(name.unwrap_or(rest.len()).max(first.len_utf8()));
        words.extend((!first.is_whitespace()).then_some(word));
        rest = after;
    }
    words
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_the_public_class_and_the_one_with_main() {
        for (source, file, class) in [
            (
                "class A { class In {} } class B { static void main(String[] a) {} } class C {}",
                "B",
                "B",
            ),
            (
                "package ro.info; public final class A {} class B { void main() {} }",
                "A",
                "ro.info.B",
            ),
            ("class A { void main() {} } public class B { void main() {} }", "B", "B"),
            (
                "// public class X\n/* class Y \\*/ class A { char c = '{'; String s = \"\\\"{\"; } public class Ș {}",
                "Ș",
                "Ș",
            ),
            ("nonsense \"", "Main", "Main"),
        ] {
            assert_eq!(
                super::names(source),
                super::Names { file: file.into(), class: class.into() }
            );
        }
    }
}
