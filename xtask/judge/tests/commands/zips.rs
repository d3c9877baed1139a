//! Makes zips for the other tests.

use std::io::Write;

use crate::workshop::Workshop;

impl Workshop {
    /// Writes a zip of these files.
    pub fn zip(&self, file: &str, files: &[(&str, impl AsRef<[u8]>)]) {
        self.write(file, zipped(files));
    }
}

/// It is streamed, as macOS and Moodle write a zip, so no header gives a size.
pub fn zipped(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new_stream(Vec::new());
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
