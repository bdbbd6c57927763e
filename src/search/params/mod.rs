//! Named parameters: how they are declared, listed and set. The [`table`] has the parameters.

mod table;

use std::{fmt, ops::RangeInclusive};

pub use table::{PARAMS, Params};

/// One row of the table.
pub struct Param {
    /// For `--set`.
    pub name: &'static str,
    /// The heading that it is listed under.
    pub group: &'static str,
    meaning: &'static str,
    /// `None` for a switch.
    range: Option<RangeInclusive<u64>>,
    get: fn(&Params) -> u64,
    set: fn(&mut Params, u64),
}

/// Why a parameter cannot be set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct ParamError(Fault);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Fault {
    #[error("there is no parameter {0:?}; `sokobatch params` lists them")]
    Unknown(String),
    #[error("{name} takes {range}, not {value:?}")]
    Value { name: &'static str, range: String, value: String },
}

impl Param {
    /// What it does.
    pub fn meaning(&self) -> &'static str {
        self.meaning.trim()
    }

    /// The values that it takes, in words.
    pub fn range(&self) -> String {
        let numbers = |range: &RangeInclusive<u64>| match range.end().checked_ilog2() {
            Some(power @ 20..) => format!("{} to 2^{power}", range.start()),
            _ => format!("{} to {}", range.start(), range.end()),
        };
        self.range.as_ref().map_or("on or off".into(), numbers)
    }

    /// Its least and its greatest value, as [`Params::set`] takes them.
    #[cfg(test)]
    pub fn extremes(&self) -> [String; 2] {
        let range = self.range.clone().unwrap_or(0..=1);
        [*range.start(), *range.end()].map(|value| self.spell(value))
    }

    /// Its value in `params`, as [`Params::set`] takes it.
    pub fn value(&self, params: &Params) -> String {
        self.spell((self.get)(params))
    }

    fn spell(&self, value: u64) -> String {
        match (&self.range, value) {
            (None, 0) => "off".into(),
            (None, _) => "on".into(),
            (Some(_), number) => number.to_string(),
        }
    }

    fn parse(&self, text: &str) -> Option<u64> {
        let number = match text {
            "off" | "false" => 0,
            "on" | "true" => (self.get)(&Params::default()).max(1),
            _ => text.replace('_', "").parse().ok()?,
        };
        self.range.as_ref().unwrap_or(&(0..=1)).contains(&number).then_some(number)
    }
}

impl Params {
    /// The defaults, with these names set to these values.
    pub fn with<'a>(
        changes: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self, ParamError> {
        let mut params = Self::default();
        changes.into_iter().try_for_each(|(name, value)| params.set(name, value))?;
        Ok(params)
    }

    /// Sets one parameter.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), ParamError> {
        let param = PARAMS.iter().find(|param| param.name == name);
        let param = param.ok_or_else(|| ParamError(Fault::Unknown(name.into())))?;
        let refusal =
            || Fault::Value { name: param.name, range: param.range(), value: value.into() };
        (param.set)(self, param.parse(value).ok_or_else(|| ParamError(refusal()))?);
        Ok(())
    }

    /// The seed for one `worker` of an engine.
    pub(super) fn seed_of(&self, worker: usize) -> u64 {
        self.seed << 32 | worker as u64
    }

    /// The name and value of each parameter that is not at its default.
    pub fn changes(&self) -> impl Iterator<Item = (&'static str, String)> {
        let default = Self::default();
        let changed = PARAMS.iter().filter(move |it| (it.get)(self) != (it.get)(&default));
        changed.map(|param| (param.name, param.value(self)))
    }
}

impl fmt::Debug for Params {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.changes()).finish()
    }
}

/// The type of a parameter: a switch or a number.
trait Value {
    fn from_number(number: u64) -> Self;
}

impl Value for bool {
    fn from_number(number: u64) -> Self {
        number != 0
    }
}

impl Value for u64 {
    fn from_number(number: u64) -> Self {
        number
    }
}

/// Makes the struct `Params` and the list `PARAMS` from groups of lines of the form
/// `name: type = default, range;`. A doc comment gives the meaning. A switch has no range.
macro_rules! parameters {
    ($($group:expr => {$(
        #[doc = $meaning:literal]
        $name:ident: $type:ty = $default:expr $(, $range:expr)?;
    )*})*) => {
        /// A value for each parameter.
        #[derive(Clone, Copy)]
        pub struct Params {
            $($(#[doc = $meaning] pub(crate) $name: $type,)*)*
        }

        impl Default for Params {
            fn default() -> Self {
                Self { $($($name: $default,)*)* }
            }
        }

        /// Every parameter, group by group.
        pub static PARAMS: &[Param] = &[$($(Param {
            name: stringify!($name),
            group: $group,
            meaning: $meaning,
            range: parameters!(@range $($range)?),
            get: |params| params.$name.into(),
            set: |params, number| params.$name = Value::from_number(number),
        },)*)*];
    };
    (@range) => { None };
    (@range $range:expr) => { Some($range) };
}
use parameters;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_and_extreme_can_be_set_and_read_back() {
        for param in PARAMS {
            let mut params = Params::default();
            for value in param.extremes().into_iter().chain([param.value(&params)]) {
                params.set(param.name, &value).unwrap();
                assert_eq!(param.value(&params), value);
            }
            assert_eq!(params.changes().count(), 0);
        }
    }

    #[test]
    fn a_refusal_says_what_would_do() {
        let refusal = |name, value| Params::with([(name, value)]).unwrap_err().to_string();
        assert_eq!(refusal("freeze", "2"), "freeze takes on or off, not \"2\"");
        assert_eq!(refusal("easy_nodes", "off"), "easy_nodes takes 1 to 2^40, not \"off\"");
        assert!(refusal("thaw", "on").starts_with("there is no parameter \"thaw\""));
    }
}
