//! Numbers as spreadsheets write them: decimal commas, grouped digits and exponents.

use std::time::Duration;

const NOT_A_NUMBER: &str = "is not a number from 0 up";

/// Parses the numbers of one file, and learns its decimal mark as it goes.
pub(super) struct Numbers {
    /// The decimal mark, once a time has shown it.
    decimal: Option<char>,
    comma_separated: bool,
}

impl Numbers {
    pub fn new(separator: u8) -> Self {
        Self { decimal: None, comma_separated: separator == b',' }
    }

    /// A count. Since it is whole, `1,234` and `1.234` are both above a thousand.
    #[inline]
    pub fn whole(&self, cell: &[u8]) -> Result<u64, &'static str> {
        digits(cell).map_or_else(|| self.formatted_whole(cell), Ok)
    }

    #[cold]
    fn formatted_whole(&self, cell: &[u8]) -> Result<u64, &'static str> {
        let text = ungrouped(cell);
        if let Ok(value) = text.parse() {
            return Ok(value);
        }
        let decimal = match marks(&text) {
            Marks::Clear(decimal) => decimal,
            Marks::Either(mark) if !text.ends_with("000") => other(mark),
            Marks::Either(mark) => match self.decimal {
                Some(decimal) => decimal,
                None if self.comma_separated && mark == ',' => '.',
                None => {
                    return Err("may have decimals or thousands; save it without separators");
                }
            },
        };
        let value = real(&text, decimal)?;
        if value.fract() == 0.0 { Ok(value as u64) } else { Err("is not a whole number") }
    }

    #[inline]
    pub fn milliseconds(&mut self, cell: &[u8]) -> Result<Duration, &'static str> {
        self.thousandths(cell).map(Duration::from_micros)
    }

    /// A thousand times a number. Since times are written with three decimals, a lone mark is the
    /// decimal one unless the rows before have used the other.
    #[inline]
    pub fn thousandths(&mut self, cell: &[u8]) -> Result<u64, &'static str> {
        if let [whole @ .., b'.', a, b, c] = cell
            && self.decimal == Some('.')
            && let (Some(whole @ ..1_000_000_000_000), Some(part)) =
                (digits(whole), digits(&[*a, *b, *c]))
        {
            return Ok(whole * 1000 + part);
        }
        let text = ungrouped(cell);
        let decimal = match marks(&text) {
            Marks::Clear(decimal) => decimal,
            Marks::Either(mark) => self.decimal.unwrap_or(mark),
        };
        let value = real(&text, decimal)?;
        if text.contains(decimal) {
            self.decimal = Some(decimal);
        }
        Ok((value * 1000.0).round() as u64)
    }
}

#[inline]
fn digits(cell: &[u8]) -> Option<u64> {
    if !(1..=19).contains(&cell.len()) {
        return None;
    }
    cell.iter().try_fold(0, |value, byte| {
        byte.is_ascii_digit().then(|| value * 10 + u64::from(byte - b'0'))
    })
}

/// The text without the characters that can only group digits.
fn ungrouped(cell: &[u8]) -> String {
    let groups = |c: char| c.is_whitespace() || matches!(c, '\'' | '’' | '_');
    super::text_of(cell).replace(groups, "")
}

enum Marks {
    /// The decimal mark can only be this one, whether the number has decimals or not.
    Clear(char),
    /// This mark stands once, before three digits.
    Either(char),
}

fn marks(text: &str) -> Marks {
    let Some(at) = text.rfind(['.', ',']) else { return Marks::Clear('.') };
    let mark = char::from(text.as_bytes()[at]);
    let (before, after) = (&text[..at], &text[at + 1..]);
    let is_first_group = before.len() <= 3 && !before.starts_with('0');
    if before.contains(mark) {
        Marks::Clear(other(mark))
    } else if is_first_group
        && after.len() == 3
        && [before, after].iter().all(|part| digits(part.as_bytes()).is_some())
    {
        Marks::Either(mark)
    } else {
        Marks::Clear(mark)
    }
}

fn other(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

fn real(text: &str, decimal: char) -> Result<f64, &'static str> {
    let (whole, part) = text.split_once(decimal).unwrap_or((text, ""));
    // Groups of two are for lakhs and crores. Dates, such as 1.2.2024, fail here.
    let mut groups = whole.split(other(decimal)).skip(1);
    if groups.clone().last().is_some_and(|last| last.len() != 3)
        || groups.any(|group| !matches!(group.len(), 2 | 3))
    {
        return Err(NOT_A_NUMBER);
    }
    let mut plain = whole.replace(other(decimal), "");
    if !part.is_empty() {
        plain.extend([".", part]);
    }
    plain.parse().ok().filter(|value| (0.0..1.8e19).contains(value)).ok_or(NOT_A_NUMBER)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_in_every_spelling() {
        let numbers = Numbers::new(b';');
        for text in ["1234", "1,234", "1.234", "1 234", "1'234", "1234.0", "1.234,00", "1,234E+03"]
        {
            assert_eq!(numbers.whole(text.as_bytes()), Ok(1234), "{text}");
        }
        assert_eq!(numbers.whole(b"12,34,567"), Ok(1_234_567));
        assert_eq!(numbers.whole(u64::MAX.to_string().as_bytes()), Ok(u64::MAX));
        for text in ["12.5", "-3", "twelve", "1.2.2024", "inf", "1e30", "12.000"] {
            assert!(numbers.whole(text.as_bytes()).is_err(), "{text}");
        }
    }

    #[test]
    fn times_settle_the_decimal_mark() {
        let mut numbers = Numbers::new(b';');
        assert_eq!(numbers.milliseconds(b"1,234"), Ok(Duration::from_micros(1234)));
        assert_eq!(numbers.milliseconds(b"1.234"), Ok(Duration::from_millis(1234)));
        assert_eq!(numbers.milliseconds(b"1.234,5"), Ok(Duration::from_micros(1_234_500)));
        assert_eq!(numbers.milliseconds(b"7"), Ok(Duration::from_millis(7)));
        assert_eq!((numbers.whole(b"12.000"), numbers.whole(b"12,000")), (Ok(12_000), Ok(12)));
    }
}
