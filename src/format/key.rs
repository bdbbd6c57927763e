//! Lines of the form `Key: value`.

/// The parts of a `Key: value` line. A key has no digits, so `Level 2: The cave` is a title.
pub(super) fn key_and_value(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    let end = text.find(|c: char| !c.is_alphabetic() && !" -_/".contains(c))?;
    let value = text[end..].strip_prefix(':')?;
    text.starts_with(char::is_alphabetic).then(|| (text[..end].trim_end(), value.trim_start()))
}
