//! Finds the names that Java insists on, so that a file's own name need not match its class.

pub struct Names {
    /// What the file must be called, without `.java`.
    pub file: String,
    pub package: Vec<String>,
    /// The class that has `main`.
    class: String,
}

impl Names {
    pub fn main_class(&self) -> String {
        let mut parts = self.package.clone();
        parts.push(self.class.clone());
        parts.join(".")
    }
}

pub fn names(source: &str) -> Names {
    let words = words(source);
    let mut package = Vec::new();
    let mut public_class = None;
    let mut class = "Main";
    let mut mains = Vec::new();
    let mut depth = 0;
    // Where the modifiers of the current declaration start.
    let mut declaration = 0;
    for at in 0..words.len() {
        let has_modifier = |modifier| words[declaration..at].contains(&modifier);
        match (depth, &words[at..]) {
            (_, ["{", ..]) => depth += 1,
            (_, ["}", ..]) => depth -= 1,
            (0, ["package", name, ..]) => package = name.split('.').map(String::from).collect(),
            (0, ["class" | "interface" | "enum" | "record", name, ..]) => {
                class = name;
                if has_modifier("public") {
                    public_class.get_or_insert(class);
                }
            }
            (1, ["void", "main", parameters @ ..]) => {
                let takes_strings = parameters.iter().take(3).any(|word| word.contains("String"));
                mains.push((class, has_modifier("static") && takes_strings));
            }
            _ => {}
        }
        if matches!(words[at], "{" | "}" | ";") {
            declaration = at + 1;
        }
    }
    // The usual `static void main(String[])` comes first, and then that of the public class.
    mains.sort_by_key(|&(class, is_usual)| (!is_usual, Some(class) != public_class));
    let class = mains.first().map(|&(class, _)| class).or(public_class).unwrap_or(class);
    Names { file: public_class.unwrap_or(class).into(), package, class: class.into() }
}

/// The names and marks outside comments and literals, which C, C++ and Rust write alike.
pub fn words(mut rest: &str) -> Vec<&str> {
    const SKIPPED: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let mut words = Vec::new();
    while let Some(first) = rest.chars().next() {
        if let Some((open, close)) = SKIPPED.iter().find(|(open, _)| rest.starts_with(open)) {
            let is_literal = open == close;
            rest = after_closing(&rest[open.len()..], close, is_literal);
            continue;
        }
        let is_in_name = |letter: char| letter.is_alphanumeric() || "_$.".contains(letter);
        let name_length = rest.len() - rest.trim_start_matches(is_in_name).len();
        let (word, after) = rest.split_at(name_length.max(first.len_utf8()));
        if !first.is_whitespace() {
            words.push(word);
        }
        rest = after;
    }
    words
}

/// What follows the first `close`. In a literal, a backslash hides the character after it.
fn after_closing<'a>(text: &'a str, close: &str, is_literal: bool) -> &'a str {
    let mut rest = text.chars();
    loop {
        if let Some(after) = rest.as_str().strip_prefix(close) {
            return after;
        }
        match rest.next() {
            Some('\\') if is_literal => _ = rest.next(),
            // A quote may also part digits, or start a lifetime.
            Some('\n') if is_literal && close.len() == 1 => return rest.as_str(),
            Some(_) => {}
            None => return "",
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_the_public_class_and_the_one_with_main() {
        let main = "static void main(String[] a) {}";
        for (source, file, class) in [
            ("class A { class In {} } class B { MAIN } class C {}", "B", "B"),
            ("package ro.info; public final class A {} class B { MAIN }", "A", "ro.info.B"),
            ("class A { void main() {} } public class B { void main() {} }", "B", "B"),
            ("class A { static int x; void main(String s) {} } class B { MAIN }", "B", "B"),
            ("public class A { static void main(int n) {} } class B { MAIN }", "A", "B"),
            (
                "// public class X\n/* class Y \\*/ class A { char c = '{'; String s = \"\\\"{\"; } public class Ș {}",
                "Ș",
                "Ș",
            ),
            ("nonsense \"", "Main", "Main"),
        ] {
            let names = super::names(&source.replace("MAIN", main));
            assert_eq!([names.file.clone(), names.main_class()], [file, class], "{source}");
        }
    }
}
