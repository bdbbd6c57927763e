//! Run lengths, as boards and solutions both have them: `12#`, `3(-$)`, `2(r3(ud))`.

/// Why run lengths cannot be expanded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum RunLengthError {
    #[error("the run lengths expand beyond the limit")]
    TooLong,
    #[error("a run length has nothing after it to repeat")]
    Dangling,
    #[error("a run length is 0")]
    Zero,
    #[error("the brackets of a run length do not match")]
    Brackets,
}

/// Replaces `out` with the expansion of `text`, if that has at most `limit` bytes.
pub(super) fn expand(text: &[u8], limit: usize, out: &mut Vec<u8>) -> Result<(), RunLengthError> {
    out.clear();
    // Measuring first makes a refusal cost no more than reading the text.
    let mut length = 0usize;
    walk(text, |length_so_far, _, _| length = length_so_far)?;
    if length > limit {
        return Err(RunLengthError::TooLong);
    }
    out.reserve(length);
    walk(text, |end, start, symbol| match symbol {
        Some(symbol) => out.resize(end, symbol),
        None => {
            while out.len() < end {
                let more = (out.len() - start).min(end - out.len());
                out.extend_from_within(start..start + more);
            }
        }
    })
}

/// Calls `fill(end, start, symbol)` for each run: the expansion from `start` to `end` repeats the
/// symbol or, for a group, what already stands from `start` on. Lengths saturate.
fn walk(text: &[u8], mut fill: impl FnMut(usize, usize, Option<u8>)) -> Result<(), RunLengthError> {
    const MAX_DEPTH: usize = 256;
    let mut groups = Vec::new();
    let (mut count, mut length) = (None::<usize>, 0usize);
    for &byte in text {
        match (byte, count.take()) {
            (b'0'..=b'9', count_so_far) => {
                let tens = count_so_far.unwrap_or(0).saturating_mul(10);
                count = Some(tens.saturating_add(usize::from(byte - b'0')));
            }
            (_, Some(0)) => return Err(RunLengthError::Zero),
            (b'(', _) if groups.len() == MAX_DEPTH => return Err(RunLengthError::TooLong),
            (b'(', times) => groups.push((length, times.unwrap_or(1))),
            (b')', Some(_)) => return Err(RunLengthError::Dangling),
            (b')', None) => {
                let (start, times) = groups.pop().ok_or(RunLengthError::Brackets)?;
                length = (length - start).saturating_mul(times).saturating_add(start);
                fill(length, start, None);
            }
            (symbol, times) => {
                let start = length;
                length = length.saturating_add(times.unwrap_or(1));
                fill(length, start, Some(symbol));
            }
        }
    }
    match (count, groups.len()) {
        (None, 0) => Ok(()),
        (None, _) => Err(RunLengthError::Brackets),
        (Some(_), _) => Err(RunLengthError::Dangling),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(text: &str) -> Result<String, RunLengthError> {
        let mut out = Vec::new();
        expand(text.as_bytes(), 20, &mut out).map(|()| String::from_utf8(out).unwrap())
    }

    #[test]
    fn groups_nest() {
        assert_eq!(expanded("3#2(a2(bc))(d)").unwrap(), "###abcbcabcbcd");
        assert_eq!(expanded("99999999999999999999999()x").unwrap(), "x");
    }

    #[test]
    fn the_limit_is_exact() {
        assert_eq!(expanded("4(5#)").unwrap().len(), 20);
        assert_eq!(expanded("4(5#)#"), Err(RunLengthError::TooLong));
        assert_eq!(expanded(&format!("{0}({0}#)", "9".repeat(30))), Err(RunLengthError::TooLong));
    }

    #[test]
    fn each_fault_is_named() {
        assert_eq!(expanded("#3"), Err(RunLengthError::Dangling));
        assert_eq!(expanded("(#3)"), Err(RunLengthError::Dangling));
        assert_eq!(expanded("0#"), Err(RunLengthError::Zero));
        assert_eq!(expanded("2(#"), Err(RunLengthError::Brackets));
        assert_eq!(expanded("#)"), Err(RunLengthError::Brackets));
    }
}
