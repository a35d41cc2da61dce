//! Edge weights, as exact decimals: a path of 0.1 and 0.2 has the length 0.3 that a student writes.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Neg, Sub};
use std::str::FromStr;

use serde::de::Visitor;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const DECIMALS: usize = 6;
const UNIT: i64 = 1_000_000;

/// A decimal number with up to six places: an edge's weight, a matrix's cell or a path's length.
///
/// ```
/// use graphmoot_core::graph::{Weight, WeightError};
///
/// let length = "0.1".parse::<Weight>()? + "0.20".parse()?;
/// assert_eq!(length.to_string(), "0.3");
/// # Ok::<(), WeightError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(value_type = f64))]
pub struct Weight(i64);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WeightError {
    #[error("{0:?} is not a number, such as 3 or -2.5")]
    NotANumber(String),
    #[error("{0} has more than {DECIMALS} decimal places")]
    TooPrecise(String),
    #[error("{0} is too large")]
    TooLarge(String),
}

impl Weight {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(UNIT);
    /// The most that one edge may weigh, either side of 0. Up to here JSON's floats keep every decimal place.
    pub const MAX_EDGE: Self = Self(1_000_000_000 * UNIT);

    pub fn is_zero(self) -> bool {
        self == Self::ZERO
    }

    pub fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    /// `None` if it has a fractional part.
    pub fn to_whole(self) -> Option<i64> {
        (self.0 % UNIT == 0).then_some(self.0 / UNIT)
    }

    pub fn from_whole(whole: i64) -> Option<Self> {
        whole.checked_mul(UNIT).map(Self)
    }

    /// In millionths, for algorithms that need whole numbers.
    pub(super) fn units(self) -> i64 {
        self.0
    }

    pub fn to_f64(self) -> f64 {
        self.0 as f64 / UNIT as f64
    }

    /// The nearest weight, or `None` if the number is too large or is not finite.
    pub fn nearest(number: f64) -> Option<Self> {
        let millionths = (number * UNIT as f64).round();
        (millionths.abs() < i64::MAX as f64).then_some(Self(millionths as i64))
    }
}

impl From<u32> for Weight {
    fn from(whole: u32) -> Self {
        Self(i64::from(whole) * UNIT)
    }
}

impl Add for Weight {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Weight {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Neg for Weight {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl Sum for Weight {
    fn sum<I: Iterator<Item = Self>>(weights: I) -> Self {
        weights.fold(Self::ZERO, Add::add)
    }
}

impl fmt::Display for Weight {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(whole) = self.to_whole() {
            return whole.fmt(out);
        }
        let digits = format!("{}.{:0DECIMALS$}", (self.0 / UNIT).abs(), (self.0 % UNIT).abs());
        out.pad_integral(self.0 >= 0, "", digits.trim_end_matches('0'))
    }
}

impl fmt::Debug for Weight {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl FromStr for Weight {
    type Err = WeightError;

    fn from_str(text: &str) -> Result<Self, WeightError> {
        let text = text.trim();
        let negative = text.strip_prefix(['-', '−']);
        let unsigned = negative.or(text.strip_prefix('+')).unwrap_or(text);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let has_only_digits = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
        if !has_only_digits || whole.is_empty() && fraction.is_empty() {
            return Err(WeightError::NotANumber(text.to_owned()));
        }
        let fraction = fraction.trim_end_matches('0');
        if fraction.len() > DECIMALS {
            return Err(WeightError::TooPrecise(text.to_owned()));
        }
        let millionths = format!("{whole}{fraction:0<DECIMALS$}").parse();
        let size = Self(millionths.map_err(|_| WeightError::TooLarge(text.to_owned()))?);
        Ok(if negative.is_some() { -size } else { size })
    }
}

impl Serialize for Weight {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.to_whole() {
            Some(whole) => serializer.serialize_i64(whole),
            None => serializer.serialize_f64(self.to_f64()),
        }
    }
}

impl<'de> Deserialize<'de> for Weight {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_f64(NumberVisitor)
    }
}

struct NumberVisitor;

impl Visitor<'_> for NumberVisitor {
    type Value = Weight;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a number")
    }

    fn visit_i64<E: serde::de::Error>(self, whole: i64) -> Result<Weight, E> {
        Weight::from_whole(whole).ok_or_else(|| E::custom(WeightError::TooLarge(whole.to_string())))
    }

    fn visit_u64<E: serde::de::Error>(self, whole: u64) -> Result<Weight, E> {
        let weight = i64::try_from(whole).ok().and_then(Weight::from_whole);
        weight.ok_or_else(|| E::custom(WeightError::TooLarge(whole.to_string())))
    }

    fn visit_f64<E: serde::de::Error>(self, number: f64) -> Result<Weight, E> {
        number.to_string().parse().map_err(E::custom)
    }
}
