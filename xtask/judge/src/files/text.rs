//! Text files as Windows and old editors save them.

use std::io::Read;
use std::path::Path;

use anyhow::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;
use fs_err::File;

pub const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();
/// Old editors end a file with this.
pub const CTRL_Z: u8 = 0x1A;

/// Drops a byte order mark, and turns marked UTF-16 into UTF-8. Other bytes pass as they are.
pub fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// The text of `file`: [`decoded`], and without a last Ctrl-Z.
pub fn read(file: &Path) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    decoded(File::open(file)?).read_to_end(&mut text)?;
    text.pop_if(|last| *last == CTRL_Z);
    Ok(text)
}

/// The same as a string, with every line ending in LF.
pub fn read_string(file: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&with_lf(read(file)?)).into())
}

/// Turns CRLF and CR into LF.
pub fn with_lf(mut text: Vec<u8>) -> Vec<u8> {
    if memchr::memchr(b'\r', &text).is_none() {
        return text;
    }
    let mut kept = 0;
    let mut at = 0;
    let bytes = &mut text[..];
    while at < bytes.len() {
        let is_cr = bytes[at] == b'\r';
        bytes[kept] = if is_cr { b'\n' } else { bytes[at] };
        kept += 1;
        at += 1;
        if is_cr && at < bytes.len() && bytes[at] == b'\n' {
            at += 1;
        }
    }
    text.truncate(kept);
    text
}

/// The number, from 1, of the line that holds the byte at `offset`.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count()
}

/// The lines of a points or settings file that say something, numbered from 1.
pub fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_saved_form_gives_the_same_text() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for saved in [
            &b"\xC8\x99\n\n"[..],
            b"\xC8\x99\r\r\n",
            b"\xEF\xBB\xBF\xC8\x99\r\n\n\x1A",
            b"\xFF\xFE\x19\x02\n\0\r\0\x1A\0",
            b"\xFE\xFF\x02\x19\0\n\0\n",
        ] {
            std::fs::write(&file, saved).unwrap();
            assert_eq!(read_string(file.path()).unwrap(), "ș\n\n");
        }
        std::fs::write(&file, b"\xBA").unwrap();
        assert_eq!(read(file.path()).unwrap(), b"\xBA");
    }
}
