//! What debates cost in tokens, time and money.

use serde::{Deserialize, Serialize};

use crate::chat::{Price, UsageTotal};
use crate::wording::{counted, duration, listed};

const ESTIMATE_NOTE: &str = "Where the usage was not reported, the tokens are estimated from the text.";

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Cost {
    pub tokens: f64,
    pub seconds: f64,
    /// `None` without a price.
    pub money: Option<f64>,
    /// Whether the tokens and the money include an estimate, for replies with no reported usage.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_estimate: bool,
}

impl Cost {
    pub(super) fn of(usage: UsageTotal, seconds: f64, price: Option<Price>) -> Self {
        let all = usage.with_estimate();
        let money = price.map(|price| price.of(all));
        Self { tokens: all.tokens() as f64, seconds, money, is_estimate: usage.is_estimate() }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        let money = self.money.into_iter().chain(other.money).reduce(|sum, money| sum + money);
        let is_estimate = self.is_estimate || other.is_estimate;
        Self { tokens: self.tokens + other.tokens, seconds: self.seconds + other.seconds, money, is_estimate }
    }

    /// The cost divided by `count`, unless that is 0.
    pub(super) fn per(self, count: usize) -> Option<Self> {
        if count == 0 {
            return None;
        }
        let share = |amount: f64| amount / count as f64;
        Some(Self { tokens: share(self.tokens), seconds: share(self.seconds), money: self.money.map(share), ..self })
    }

    fn words(self) -> String {
        let about = if self.is_estimate { "about " } else { "" };
        let tokens = counted(self.tokens.round() as usize, "token");
        let mut amounts = vec![format!("{about}{tokens}"), duration(self.seconds)];
        if let Some(money) = self.money {
            let decimals = if money < 0.1 { 4 } else { 2 };
            amounts.push(format!("{about}{money:.decimals$} in money"));
        }
        listed(&amounts)
    }

    /// `fixed` is `None` where there are no test cases.
    pub(super) fn sentence(self, fixed: Option<usize>, noun: &str) -> String {
        let sentence = match fixed.map(|fixed| self.per(fixed)) {
            Some(Some(each)) => format!("It took {}, which is {} for each {noun} fixed.", self.words(), each.words()),
            Some(None) => format!("It took {}, with no test {noun} fixed.", self.words()),
            None => format!("It took {}.", self.words()),
        };
        if self.is_estimate { format!("{sentence} {ESTIMATE_NOTE}") } else { sentence }
    }
}
