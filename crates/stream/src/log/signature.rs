//! Tells a log's format from its first bytes.

use super::{Format, binary};
use encoding_rs_io::DecodeReaderBytes;
use std::io::{BufReader, Read};

/// How many bytes are looked at.
pub(super) const BYTES: u64 = 16;

/// The format of a file that starts with these bytes, of which 16 are enough, unless it is no log.
pub fn format_of(start: &[u8]) -> Option<Format> {
    if start.starts_with(binary::MAGIC) {
        return Some(Format::Binary);
    }
    let decoded: Vec<u8> = BufReader::new(DecodeReaderBytes::new(start)).bytes().map_while(Result::ok).collect();
    // `start` may end within a character of UTF-16.
    let text = decoded.strip_suffix("\u{fffd}".as_bytes()).unwrap_or(&decoded).trim_ascii_start();
    if start.is_empty() || text.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
        return None;
    }
    let opens_with = |opening: &&str| text.iter().zip(opening.as_bytes()).all(|(a, b)| a == b);
    if ["Log", "(", "//", "/*", "#!["].iter().any(opens_with) {
        return Some(Format::Ron);
    }
    // A brace alone on its line starts some other JSON, such as a report.
    let after_brace = text.strip_prefix(b"{")?.iter().find(|&&byte| byte != b' ');
    after_brace.is_none_or(|&byte| byte == b'"').then_some(Format::JsonLines)
}
