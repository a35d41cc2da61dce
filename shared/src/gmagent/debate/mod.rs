//! The panel's debate of one case: the evidence, the prompts, reading the replies, and the vote.

mod case;
mod checked_vote;
mod description;
mod evidence;
mod expert_prompt;
mod explanation;
pub(crate) mod prompts;
mod reading;
mod reply_text;
mod steps;
mod summary_prompt;
mod transcript;
mod verdict;
mod vote;

pub use case::Case;
pub use checked_vote::WeightedAnswer;
pub(super) use checked_vote::{CheckedVote, checked_vote};
pub(super) use description::CHARS_PER_TOKEN;
pub use description::Describer;
pub use evidence::{Evidence, EvidenceParts};
pub use explanation::Explanation;
pub use reading::Reading;
pub use steps::Step;
pub use transcript::{Attempt, Debate, Decision, ExpertVote, Round, Speaker, StopReason, Turn};
pub(super) use verdict::{FULL_CONFIDENCE, experts_agree_on, share_of_scores};
pub use vote::{Ballot, Tally, entropy, tally};
