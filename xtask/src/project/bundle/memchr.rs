//! Stands in for the `memchr` crate in a bundle, since a judge has no crates.

pub fn memchr(needle: u8, haystack: &[u8]) -> Option<usize> {
    memchr2(needle, needle, haystack)
}

pub fn memchr2(a: u8, b: u8, haystack: &[u8]) -> Option<usize> {
    arch::all::memchr::Two::new(a, b).find(haystack)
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
fn finds_the_first_of_either_byte() {
    assert_eq!(memchr2(b'\n', b'\r', b"ab\r\n"), Some(2));
    assert_eq!(memchr(b'\n', b"ab\r\n"), Some(3));
    assert_eq!(memchr(b'\n', b"ab"), None);
}
