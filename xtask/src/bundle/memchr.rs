//! Stands in for the `memchr` crate in a bundle, since a judge has no crates.

pub fn memchr(needle: u8, haystack: &[u8]) -> Option<usize> {
    first_where(haystack, |byte| byte == needle)
}

pub fn memchr2(a: u8, b: u8, haystack: &[u8]) -> Option<usize> {
    first_where(haystack, |byte| (byte == a) | (byte == b))
}

pub fn memchr3(a: u8, b: u8, c: u8, haystack: &[u8]) -> Option<usize> {
    first_where(haystack, |byte| (byte == a) | (byte == b) | (byte == c))
}

pub fn memrchr(needle: u8, haystack: &[u8]) -> Option<usize> {
    haystack.iter().rposition(|&byte| byte == needle)
}

pub fn memchr_iter(needle: u8, haystack: &[u8]) -> impl DoubleEndedIterator<Item = usize> + '_ {
    (0..haystack.len()).filter(move |&index| haystack[index] == needle)
}

/// The compiler tests each whole block with vector instructions.
fn first_where(haystack: &[u8], is_needle: impl Fn(u8) -> bool) -> Option<usize> {
    let is_clear = |block: &&[u8]| !block.iter().fold(false, |any, &byte| any | is_needle(byte));
    let clear = 32 * haystack.chunks_exact(32).take_while(is_clear).count();
    Some(clear + haystack[clear..].iter().position(|&byte| is_needle(byte))?)
}

pub mod arch {
    pub mod all {
        pub mod memchr {
            pub struct Two(u8, u8);

            impl Two {
                pub fn new(a: u8, b: u8) -> Self {
                    Self(a, b)
                }

                pub fn find(&self, haystack: &[u8]) -> Option<usize> {
                    haystack.iter().position(|&byte| byte == self.0 || byte == self.1)
                }
            }
        }
    }
}

#[test]
fn finds_the_needle_at_every_place() {
    for place in 0..100 {
        let text = ["a".repeat(place), "\r\n".repeat(20)].concat().into_bytes();
        assert_eq!(memchr(b'\n', &text), Some(place + 1));
        assert_eq!(memchr2(b'\n', b'\r', &text), Some(place));
        assert_eq!(memchr3(b'x', b'y', b'\r', &text), Some(place));
        assert_eq!(arch::all::memchr::Two::new(b'\n', b'\r').find(&text), Some(place));
        assert_eq!(memrchr(b'\r', &text), Some(place + 38));
        assert_eq!(memchr_iter(b'\n', &text).nth(2), Some(place + 5));
        assert_eq!(memchr(b'x', &text), None);
    }
}
