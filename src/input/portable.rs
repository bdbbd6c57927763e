//! File names that Linux, macOS and Windows all accept, so that a run folder can be copied anywhere.

use std::{borrow::Cow, fmt::Write};

use xxhash_rust::xxh3::xxh3_64;

/// The longest part that can still take an ending within the 255 bytes of a file name.
const MOST_BYTES: usize = 240;

/// `name`, a path with `/`, with each part made valid and short enough to take an ending.
pub(super) fn portable(name: &str) -> Cow<'_, str> {
    let is_plain = |part: &str| {
        part.len() <= MOST_BYTES
            && !part.contains(is_forbidden)
            && !part.ends_with(DROPPED_AT_END)
            && device(part).is_none()
    };
    if name.split('/').all(is_plain) {
        return name.into();
    }
    name.split('/').map(mend).collect::<Vec<_>>().join("/").into()
}

/// Windows takes these off the end of a name.
const DROPPED_AT_END: [char; 2] = ['.', ' '];

fn is_forbidden(symbol: char) -> bool {
    matches!(symbol, '\0'..='\x1f' | '<' | '>' | ':' | '"' | '\\' | '|' | '?' | '*')
}

/// The start of `part` that Windows takes for a device, whatever extension follows.
fn device(part: &str) -> Option<&str> {
    let stem = part.split('.').next()?.trim_end_matches(' ');
    let (word, rest) = stem.split_at_checked(3)?;
    let is_any = |words: &[&str], text: &str| words.iter().any(|it| it.eq_ignore_ascii_case(text));
    let is_number = matches!(rest.as_bytes(), [b'0'..=b'9']) || is_any(&["¹", "²", "³"], rest);
    let is_device = is_any(&["con", "prn", "aux", "nul", "conin$", "conout$"], stem)
        || is_number && is_any(&["com", "lpt"], word);
    is_device.then_some(stem)
}

fn mend(part: &str) -> String {
    let mut mended = device(part).map_or(String::new(), |device| format!("{device}_"));
    let rest = &part[mended.len().saturating_sub(1)..];
    for (at, symbol) in rest.char_indices() {
        if is_forbidden(symbol) || at + 1 == rest.len() && DROPPED_AT_END.contains(&symbol) {
            let _ = write!(mended, "%{:02X}", u32::from(symbol));
        } else {
            mended.push(symbol);
        }
    }
    if mended.len() > MOST_BYTES {
        mended.truncate(mended.floor_char_boundary(MOST_BYTES - 17));
        let _ = write!(mended, "~{:016x}", xxh3_64(part.as_bytes()));
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_windows_refuses_is_changed() {
        for (name, wanted) in [
            ("what?/a:b\\c\n.xsb", "what%3F/a%3Ab%5Cc%0A.xsb"),
            ("etc./last ", "etc%2E/last%20"),
            ("AUX/nul.tar.gz/Com1 .in/lpt²", "AUX_/nul_.tar.gz/Com1_ .in/lpt²_"),
            ("console/com10/a.con/100% ő.in", "console/com10/a.con/100% ő.in"),
        ] {
            assert_eq!(portable(name), wanted);
        }
    }
}
