//! One file to be read.

use super::error::{Fault, ImportError};
use super::text::decode;

/// A file's name and contents.
#[derive(Clone, Copy)]
pub struct File<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
}

impl File<'_> {
    pub(super) fn text(self) -> Result<String, Fault> {
        decode(self.bytes).map_err(|error| Fault::new(error.to_string()))
    }

    /// Passes the file's text to `read`, and adds the file's name to any error.
    pub(super) fn parse<T>(self, read: impl FnOnce(&str) -> Result<T, Fault>) -> Result<T, ImportError> {
        self.text().and_then(|text| read(&text)).map_err(|fault| fault.in_file(self.name))
    }
}
