//! Paths as text. A byte that is not UTF-8 becomes one private-use character, so that a snapshot
//! stays valid JSON and a command can still name the real file.

use std::ffi::OsStr;

const RAW_BYTES: u32 = 0x10_FE00;

pub fn path_text(path: impl AsRef<OsStr>) -> String {
    let mut text = String::new();
    for chunk in path.as_ref().as_encoded_bytes().utf8_chunks() {
        text.push_str(chunk.valid());
        let raw = chunk.invalid().iter();
        text.extend(raw.filter_map(|&byte| char::from_u32(RAW_BYTES + u32::from(byte))));
    }
    text
}

/// The text with everything that could steer a terminal written as `\xNN`.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match escaped(c) {
            Some(escape) => shown.push_str(&escape),
            None => shown.push(c),
        }
    }
    shown
}

/// `\xNN` for each byte of a raw byte, a control code or a change of writing direction.
pub(crate) fn escaped(c: char) -> Option<String> {
    let raw = u32::from(c).checked_sub(RAW_BYTES).and_then(|byte| u8::try_from(byte).ok());
    let bytes = match raw {
        Some(byte) => vec![byte],
        None if c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') =>
        {
            c.to_string().into_bytes()
        }
        None => return None,
    };
    Some(bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect())
}
