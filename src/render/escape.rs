//! Keeps titles and paths as text in each output language.

use crate::format::text::for_terminal;

/// Text for HTML or XML, between tags or in a quoted attribute. XML has no way to write most
/// control characters, so they are dropped.
pub(super) fn markup(text: &str) -> String {
    let text = for_terminal(text).replace(['\u{fffe}', '\u{ffff}'], "");
    quick_xml::escape::escape(text.as_str()).into_owned()
}

/// Text for one line or table cell of Markdown.
pub(super) fn markdown(text: &str) -> String {
    let text: Vec<char> = for_terminal(text).chars().collect();
    let in_word = |at: usize| text.get(at).is_some_and(|c| c.is_alphanumeric());
    let mut escaped = String::new();
    for (at, &symbol) in text.iter().enumerate() {
        match symbol {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            // In a pull request, `@name` would notify someone and `#12` would link to an issue.
            '@' if in_word(at + 1) => escaped.push_str("@&#8203;"),
            '#' if in_word(at + 1) => escaped.push_str("\\#&#8203;"),
            '_' if in_word(at.wrapping_sub(1)) && in_word(at + 1) => escaped.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => {
                escaped.extend(['\\', symbol]);
            }
            _ => escaped.push(symbol),
        }
    }
    escaped
}

/// JSON for a `<script>` element, which any `<` could end or turn into a comment.
pub(super) fn script_json(json: &str) -> String {
    json.replace('<', "\\u003c")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_stays_active() {
        assert_eq!(markup("<a b=\"c\">&\x07"), "&lt;a b=&quot;c&quot;&gt;&amp;");
        assert_eq!(markdown("_a_b|[c](d)<e>\n*"), "\\_a_b\\|\\[c\\](d)&lt;e&gt; \\*");
        assert_eq!(script_json("\"</script>\""), "\"\\u003c/script>\"");
    }
}
