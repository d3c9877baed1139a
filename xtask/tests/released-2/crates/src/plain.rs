//! The plain solution: slow if need be, but obviously right.

/// Takes the whole input, and gives the answer.
pub fn solve(input: &str) -> String {
    let words = input.split_ascii_whitespace().skip(1);
    let mut values: Vec<u32> = words.map(|word| word.parse().unwrap()).collect();
    values.sort();
    values[values.len() - 1].to_string()
}
