//! The tokens that requests have used.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Usage {
    pub input_tokens: u64,
    /// All that is billed as output, reasoning included.
    pub output_tokens: u64,
    /// Those of the input that were read from a cache. Caps and costs count them in full.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cached_tokens: u64,
    /// Those of the output that the model spent on thinking.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub reasoning_tokens: u64,
    /// Those of the reasoning that the service counted apart from the reply, and so may not hold to `max_tokens`.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub separate_tokens: u64,
}

pub(super) fn is_zero<T: Default + PartialEq>(count: &T) -> bool {
    *count == T::default()
}

impl Usage {
    pub fn of(input_tokens: u64, output_tokens: u64) -> Self {
        Self { input_tokens, output_tokens, ..Self::default() }
    }

    pub fn of_reasoning(tokens: u64) -> Self {
        Self { reasoning_tokens: tokens, ..Self::of(0, tokens) }
    }

    pub fn tokens(self) -> u64 {
        self.input_tokens.saturating_add(self.output_tokens)
    }

    pub fn times(self, count: u64) -> Self {
        self.combine(self, |tokens, _| tokens.saturating_mul(count))
    }

    fn combine(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self {
            input_tokens: operation(self.input_tokens, other.input_tokens),
            output_tokens: operation(self.output_tokens, other.output_tokens),
            cached_tokens: operation(self.cached_tokens, other.cached_tokens),
            reasoning_tokens: operation(self.reasoning_tokens, other.reasoning_tokens),
            separate_tokens: operation(self.separate_tokens, other.separate_tokens),
        }
    }
}

impl std::iter::Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(usages: I) -> Self {
        usages.fold(Self::default(), |sum, usage| sum.combine(usage, u64::saturating_add))
    }
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        *self = self.combine(other, u64::saturating_add);
    }
}

impl std::ops::SubAssign for Usage {
    fn sub_assign(&mut self, other: Self) {
        *self = self.combine(other, u64::saturating_sub);
    }
}
