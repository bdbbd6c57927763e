//! Reads a program's own counters out of what it prints.

use regex_lite::Regex;

/// What is wrong with a `--metric`.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum MetricError {
    #[error("--metric {0} is not NAME=REGEX, with a name of letters, digits and _")]
    Name(String),
    #[error("there are two metrics called {0}")]
    Twice(String),
    #[error("the expression of the metric {0} is faulty: {1}")]
    Pattern(String, regex_lite::Error),
}

#[derive(Debug)]
pub(super) struct Metrics(Vec<(String, Regex)>);

impl Metrics {
    pub fn new(given: &[String]) -> Result<Self, MetricError> {
        let mut metrics = Vec::<(String, _)>::new();
        for text in given {
            let is_name = |name: &str| {
                !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || it == '_')
            };
            let parts = text.split_once('=').filter(|(name, _)| is_name(name));
            let (name, pattern) = parts.ok_or_else(|| MetricError::Name(text.clone()))?;
            if metrics.iter().any(|(other, _)| other == name) {
                return Err(MetricError::Twice(name.into()));
            }
            let pattern =
                regex_lite::RegexBuilder::new(pattern).multi_line(true).crlf(true).build();
            metrics.push((
                name.into(),
                pattern.map_err(|why| MetricError::Pattern(name.into(), why))?,
            ));
        }
        Ok(Self(metrics))
    }

    /// The last value of each in the first of `texts` that has one.
    pub fn read(&self, texts: [&str; 3]) -> Vec<(String, f64)> {
        let last = |pattern: &Regex, text: &str| {
            let text = console::strip_ansi_codes(text);
            let values = pattern
                .captures_iter(&text)
                .filter_map(|it| number(it.get(1).or(it.get(0))?.as_str()));
            values.last()
        };
        let value = |(name, pattern): &(String, _)| {
            Some((name.clone(), texts.iter().find_map(|it| last(pattern, it))?))
        };
        self.0.iter().filter_map(value).collect()
    }
}

/// The first number in some text. Its digits may be grouped, and its decimal mark is a point.
fn number(text: &str) -> Option<f64> {
    let text = text[text.find(|it: char| it.is_ascii_digit())?..].replace([',', '_', '\''], "");
    let end =
        text.find(|it: char| !it.is_ascii_digit() && !".eE+-".contains(it)).unwrap_or(text.len());
    (1..=end.min(32))
        .rev()
        .find_map(|end| text[..end].parse().ok())
        .filter(|it: &f64| it.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_number_counts() {
        let given = [r"a=(\S+) states", r"b=^rate: \S+$", "c=absent"].map(String::from);
        let texts = ["9 states\n\x1b[1m1,234,567\x1b[0m states", "no states", "rate: 2.5e3/s\r\n"];
        let wanted = [("a".to_owned(), 1_234_567.0), ("b".to_owned(), 2500.0)];
        assert_eq!(Metrics::new(&given).unwrap().read(texts), wanted);
    }
}
