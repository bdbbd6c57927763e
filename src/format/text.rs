//! Keeps a title or a path from acting as anything but text where it is written.

use std::borrow::Cow;

/// `text` without the characters that steer a terminal. Tabs and line breaks become spaces.
pub fn for_terminal(text: &str) -> Cow<'_, str> {
    // Overrides of the writing direction can reorder the rest of a line. XML forbids the last two.
    let steers = |c: char| {
        c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(steers) {
        return text.into();
    }
    let spaced = text.chars().map(|c| if matches!(c, '\t' | '\n' | '\r') { ' ' } else { c });
    spaced.filter(|&c| !steers(c)).collect()
}

/// `text` as a CSV cell that no spreadsheet runs as a formula.
pub fn guard_formula(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

/// Undoes [`guard_formula`].
pub fn unguard_formula(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

/// Text that only looks guarded is guarded too, or undoing would take its own quote off.
fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_terminal_gets_no_control_characters() {
        assert_eq!(for_terminal("a\x1b[2J\u{9b}b\r\nő\u{202e}"), "a[2Jb  ő");
    }

    #[test]
    fn the_guard_comes_off_again() {
        for text in ["=1+1", "+", "-2", "@a", "\tx", "\rx", "'=1", "''-"] {
            assert_eq!(guard_formula(text), format!("'{text}"));
            assert_eq!(unguard_formula(&guard_formula(text)), text);
        }
        for text in ["", "'", "'Tis", "a=b"] {
            assert_eq!((guard_formula(text).as_ref(), unguard_formula(text)), (text, text));
        }
    }
}
