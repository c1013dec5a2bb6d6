//! Bytes to text.

use std::{fs::File, io::Read, path::Path, sync::Arc};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::{Error, Origin, PathText, Result, error};

/// Bytes in a mebibyte, for stating limits.
pub const MIB: u64 = 1 << 20;

/// A named text: a file, or the value of a flag.
#[derive(Debug)]
pub struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
    pub(crate) is_flag: bool,
}

impl Source {
    /// Text that is already in memory.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        let mut text = text.into();
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Arc::new(Self { name: name.into(), text, is_flag: false })
    }

    /// Reads a file of at most `limit` bytes.
    pub fn read(path: &Path, limit: u64) -> Result<Arc<Self>> {
        if ["xlsx", "xls", "xlsm", "ods", "numbers"].contains(&extension(&path.to_string_lossy()).as_str()) {
            crate::bail!("{} is a workbook; save its sheet as CSV, and name that file", path.as_text());
        }
        let failed = |cause| Error::unreadable(path, cause);
        let file = File::open(path).map_err(failed)?;
        let size = file.metadata().map_err(failed)?.len();
        let mut bytes = Vec::with_capacity(size.min(limit) as usize + 1);
        file.take(limit + 1).read_to_end(&mut bytes).map_err(failed)?;
        let name = path.as_text();
        check_size(&name, bytes.len(), limit)?;
        Self::decode(&name, &bytes)
    }

    /// Refuses it if its text has more than `limit` bytes.
    pub fn check_size(&self, limit: u64) -> Result<()> {
        check_size(&self.name, self.text.len(), limit)
    }

    /// Decodes UTF-8 or UTF-16. A spreadsheet may also be in Windows-1252, as Excel saves it.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Arc<Self>> {
        let (encoding, skip) = Encoding::for_bom(bytes).unwrap_or(match bytes {
            [1..=255, 0, ..] => (UTF_16LE, 0),
            [0, 1..=255, ..] => (UTF_16BE, 0),
            _ => (UTF_8, 0),
        });
        if let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(&bytes[skip..]) {
            return Ok(Self::new(name, text));
        }
        if encoding == UTF_8 && is_sheet(name) {
            return Ok(Self::new(name, WINDOWS_1252.decode_without_bom_handling(bytes).0));
        }
        let text = encoding.decode_without_bom_handling(&bytes[skip..]).0;
        let line = text.split('\u{fffd}').next().unwrap_or_default().split('\n').count();
        Err(error!("{name}:{line}: this is not {} text; save the file as UTF-8", encoding.name()))
    }

    /// The name that messages call it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The file's extension, in lower case.
    pub fn extension(&self) -> String {
        extension(&self.name)
    }

    /// Whether it is named as a spreadsheet's export is.
    pub fn is_sheet(&self) -> bool {
        is_sheet(&self.name)
    }

    /// The place at a byte offset.
    pub fn origin(self: &Arc<Self>, offset: usize) -> Origin {
        Origin { source: self.clone(), offset }
    }
}

fn check_size(name: &str, bytes: usize, limit: u64) -> Result<()> {
    if bytes as u64 > limit {
        crate::bail!("{name} is larger than the limit of {} MiB", limit / MIB);
    }
    Ok(())
}

fn extension(name: &str) -> String {
    Path::new(name).extension().map(|it| it.to_string_lossy().to_lowercase()).unwrap_or_default()
}

fn is_sheet(name: &str) -> bool {
    matches!(extension(name).as_str(), "csv" | "tsv" | "txt")
}
