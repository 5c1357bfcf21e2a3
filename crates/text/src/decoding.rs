//! A file's bytes as text, however an editor saved them.

use std::borrow::Cow;

use encoding_rs::{UTF_8, WINDOWS_1252};

/// A file's bytes as [`clean`] text, with its line numbers kept. A byte order mark chooses between
/// UTF-8 and UTF-16, and bytes that are not valid UTF-8 are read as Windows-1252.
pub fn decode(bytes: &[u8]) -> String {
    let (text, encoding, has_invalid_bytes) = UTF_8.decode(bytes);
    if !has_invalid_bytes || encoding != UTF_8 {
        // `echo >>` leaves half a character at the end of a UTF-16 file.
        let half = if has_invalid_bytes { text.strip_suffix('\u{fffd}') } else { None };
        return clean(half.unwrap_or(&text)).into_owned();
    }
    // The valid parts stay UTF-8, so that one stray byte does not garble the whole file.
    let legacy = |invalid| WINDOWS_1252.decode_without_bom_handling(invalid).0;
    let parts =
        bytes.utf8_chunks().flat_map(|chunk| [chunk.valid().into(), legacy(chunk.invalid())]);
    clean(&parts.collect::<String>()).into_owned()
}

/// Text without a byte order mark, and with `\n` line ends.
pub fn clean(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    if text.contains('\r') {
        Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n"))
    } else {
        Cow::Borrowed(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_the_same() {
        let text = "\u{feff}café –\r\nb";
        let utf16 = |unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
        for saved in [
            text.into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            b"caf\xe9 \x96\rb".to_vec(),
            b"\xef\xbb\xbfcaf\xc3\xa9 \x96\nb".to_vec(),
        ] {
            assert_eq!(decode(&saved), "café –\nb", "{saved:x?}");
        }
    }

    #[test]
    fn a_file_that_is_cut_inside_a_character_keeps_the_rest() {
        assert!(decode(&"数据库".as_bytes()[..8]).starts_with("数据"));
        assert_eq!(decode(b"\xff\xfea\0b"), "a");
    }
}
