//! Names that Windows can give to files.

const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "conin$", "conout$"];

/// A relative path, with `/` between its parts, as this system can store it.
pub fn storable(path: &str) -> String {
    if cfg!(windows) {
        Vec::from_iter(path.split('/').map(for_windows)).join("/")
    } else {
        path.into()
    }
}

fn for_windows(name: &str) -> String {
    let mut name =
        name.replace(|letter: char| letter.is_control() || r#"<>:"\|?*"#.contains(letter), "_");
    // Windows drops a last dot or space, and so would join two names.
    if name.ends_with(['.', ' ']) {
        name.push('_');
    }
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    if DEVICES.contains(&&*stem)
        || port.is_some_and(|number| matches!(number.as_bytes(), [b'0'..=b'9']))
    {
        name.insert(stem.len(), '_');
    }
    name
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_windows_refuses_is_changed() {
        for (name, stored) in [
            ("CON.txt", "CON_.txt"),
            ("com1", "com1_"),
            ("a:b?", "a_b_"),
            ("Ana.", "Ana._"),
            ("Constantin Ș..txt", "Constantin Ș..txt"),
        ] {
            assert_eq!(super::for_windows(name), stored);
        }
    }
}
