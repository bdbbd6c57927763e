//! How the values of options are spelt.

use std::{num::NonZeroUsize, ops::RangeInclusive, str::FromStr, time::Duration};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::Objective;

pub fn objective_parser() -> impl TypedValueParser<Value = Objective> {
    let value = |&objective: &Objective| {
        PossibleValue::new(objective.name()).help(match objective {
            Objective::Moves => "Fewest steps, walked or pushed",
            Objective::Pushes => "Fewest pushes",
            Objective::MovesPushes => "Fewest steps, then fewest pushes",
            Objective::PushesMoves => "Fewest pushes, then fewest steps",
            Objective::Any => "Any solution, however long",
        })
    };
    PossibleValuesParser::new(Objective::ALL.iter().map(value))
        .try_map(|name| Objective::from_name(&name).ok_or("no such objective"))
}

pub fn parse_jobs(text: &str) -> Result<NonZeroUsize, String> {
    const MOST: usize = 4096;
    let jobs = text.parse().ok().filter(|jobs: &NonZeroUsize| jobs.get() <= MOST);
    jobs.ok_or_else(|| format!("expected a number of threads from 1 to {MOST}"))
}

/// Seconds, or a number with a unit.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    // Anything longer is a slip, and could overflow a deadline.
    const MOST: Duration = Duration::from_secs(100 * 365 * 24 * 3600);
    let time = match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        // To humantime `2M` is two months, which nobody means.
        Err(_) => humantime::parse_duration(&text.trim().to_lowercase()).ok(),
    };
    time.filter(|&time| time <= MOST).ok_or_else(|| {
        "expected seconds or a time with a unit, such as 10, 0.5, 500ms or 2m".into()
    })
}

/// As [`parse_duration`], but above 0.
pub fn parse_total_time(text: &str) -> Result<Duration, String> {
    let time = parse_duration(text).ok().filter(|time| !time.is_zero());
    time.ok_or_else(|| "expected seconds or a time with a unit, above 0, such as 90m or 8h".into())
}

/// Bytes. As for `ulimit`, Slurm and Docker, a bare `K`, `M`, `G` or `T` is a power of 1024.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let mut text = text.trim().to_lowercase();
    if text.ends_with(['k', 'm', 'g', 't']) {
        text.push_str("ib");
    }
    let size = text.parse::<bytesize::ByteSize>();
    size.map(|size| size.as_u64()).map_err(|_| "expected a size such as 512M or 4GiB".into())
}

/// A whole number above 0, also as `1_000`, `1e6`, `50k`, `2.5M` or `1G`.
pub fn parse_count(text: &str) -> Result<u64, String> {
    let text = text.trim().to_lowercase().replace('_', "");
    let count = text.parse().ok().or_else(|| {
        let spelt = text.replace('k', "e3").replace('m', "e6").replace('g', "e9");
        let number = spelt.parse::<f64>().ok()?;
        (number.fract() == 0.0 && number < u64::MAX as f64).then_some(number as u64)
    });
    count
        .filter(|&count| count > 0)
        .ok_or_else(|| "expected a whole number above 0, such as 50000 or 2M".into())
}

/// `50-60`, `50-`, `-60` or `50`, where an open end is that of `all`.
pub fn parse_range<T: FromStr + PartialOrd + Copy>(
    text: &str,
    all: RangeInclusive<T>,
) -> Result<RangeInclusive<T>, String> {
    let (least, most) = text.split_once(['-', '–']).unwrap_or((text, text));
    let end = |text: &str, open: &T| {
        if text.trim().is_empty() { Some(*open) } else { text.trim().parse().ok() }
    };
    let range = end(least, all.start()).zip(end(most, all.end())).map(|(least, most)| least..=most);
    range
        .filter(|it| !it.is_empty() && !text.is_empty())
        .ok_or_else(|| "expected a range such as 50-60, 50-, -60 or 50".into())
}

/// `12x10`, as a width and a height.
pub fn parse_board_size(text: &str) -> Result<(usize, usize), String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let size = width.trim().parse().ok().zip(height.trim().parse().ok());
    size.ok_or_else(|| "expected a width and a height, such as 12x10".into())
}

/// A percentage, as a share from 0 to 1.
pub fn parse_share(text: &str) -> Result<f64, String> {
    let percent = text.trim().strip_suffix('%').or(Some(text).filter(|&it| it == "0"));
    let percent =
        percent.and_then(|it| it.trim().parse().ok()).filter(|it| (0.0..=100.0).contains(it));
    percent.map(|it: f64| it / 100.0).ok_or_else(|| "expected a percentage from 0% to 100%".into())
}

/// A percentage or a factor, as the ratio of new to old.
pub fn parse_growth(text: &str) -> Result<f64, String> {
    let text = text.trim();
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let ratio = if let Some(percent) = text.strip_suffix('%') {
        number(percent).map(|percent| 1.0 + percent / 100.0)
    } else if let Some(factor) = text.strip_suffix(['x', 'X', '×']) {
        number(factor)
    } else {
        match number(text) {
            Some(0.0) => Some(1.0),
            Some(_) => {
                return Err(format!("write {text}% for a percentage, or {text}x for a factor"));
            }
            None => None,
        }
    };
    ratio
        .filter(|&ratio| ratio > 0.0)
        .ok_or_else(|| "expected a growth such as 0, 5% or 1.5x".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times() {
        let good = [("10", 10_000), ("0.5", 500), ("500ms", 500), ("1.5s", 1500), ("0", 0)];
        for (text, millis) in good.into_iter().chain([("2m", 120_000), ("2M", 120_000)]) {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(millis)), "{text}");
        }
        for text in ["", "-1", "nan", "inf", "1e18", "soon", "5 parsecs"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes() {
        let good = [("512M", 512 << 20), ("4GiB", 4 << 30), ("1.5g", 3 << 29), ("2MB", 2_000_000)];
        for (text, bytes) in good {
            assert_eq!(parse_size(text), Ok(bytes), "{text}");
        }
        for text in ["", "-1G", "lots", "M"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn counts() {
        for text in ["2500000", "2_500_000", "2.5e6", "2500k", "2.5M"] {
            assert_eq!(parse_count(text), Ok(2_500_000), "{text}");
        }
        for text in ["", "0", "-5", "1.5", "1e30", "inf", "k"] {
            assert!(parse_count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn ranges_and_shares() {
        for (text, range) in [("50-60", 50..=60), ("50-", 50..=99), ("-60", 1..=60), ("7", 7..=7)] {
            assert_eq!(parse_range(text, 1..=99), Ok(range), "{text}");
        }
        for text in ["", "60-50", "a-b", "1-2-3", "1.5"] {
            assert!(parse_range(text, 1..=99).is_err(), "{text}");
        }
        assert!(parse_range("nan", 0.0..=9.0).is_err());
        assert_eq!(["20%", "0", "100 %"].map(|it| parse_share(it).unwrap()), [0.2, 0.0, 1.0]);
        assert!(["20", "0.2", "101%", "-1%"].iter().all(|it| parse_share(it).is_err()));
    }

    #[test]
    fn growth_needs_its_unit() {
        for (text, ratio) in
            [("0", 1.0), ("50%", 1.5), ("+50 %", 1.5), ("1.5x", 1.5), ("-50%", 0.5)]
        {
            assert_eq!(parse_growth(text), Ok(ratio), "{text}");
        }
        assert_eq!(parse_growth("2").unwrap_err(), "write 2% for a percentage, or 2x for a factor");
        for text in ["", "%", "0x", "-100%", "nan%", "infx", "lots"] {
            assert!(parse_growth(text).is_err(), "{text}");
        }
    }
}
