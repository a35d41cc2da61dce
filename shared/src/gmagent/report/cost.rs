//! What debates cost in tokens, time and money.

use serde::{Deserialize, Serialize};

use crate::wording::{counted, duration, listed};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Cost {
    pub tokens: f64,
    pub seconds: f64,
    /// `None` without a price.
    pub money: Option<f64>,
}

impl Cost {
    pub(super) fn plus(self, other: Self) -> Self {
        let money = self.money.into_iter().chain(other.money).reduce(|sum, money| sum + money);
        Self { tokens: self.tokens + other.tokens, seconds: self.seconds + other.seconds, money }
    }

    /// The cost divided by `count`, unless that is 0.
    pub(super) fn per(self, count: usize) -> Option<Self> {
        if count == 0 {
            return None;
        }
        let share = |amount: f64| amount / count as f64;
        Some(Self { tokens: share(self.tokens), seconds: share(self.seconds), money: self.money.map(share) })
    }

    fn words(self) -> String {
        let mut amounts = vec![counted(self.tokens.round() as usize, "token"), duration(self.seconds)];
        if let Some(money) = self.money {
            let decimals = if money < 0.1 { 4 } else { 2 };
            amounts.push(format!("{money:.decimals$} in money"));
        }
        listed(&amounts)
    }

    pub(super) fn sentence(self, fixed: usize, noun: &str) -> String {
        match self.per(fixed) {
            Some(each) => format!("It took {}, which is {} for each {noun} fixed.", self.words(), each.words()),
            None => format!("It took {}, with no test {noun} fixed.", self.words()),
        }
    }
}
