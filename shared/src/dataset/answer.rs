//! The answer on one case, and how class probabilities give one.

use serde::{Deserialize, Serialize};

use crate::stats::Metric;

/// Positions in `Question::classes`, in rising order. Only [`Target::SeveralLabels`] has more than one.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = PanelAnswer))]
pub struct Answer(Vec<usize>);

impl Answer {
    pub fn of(classes: impl IntoIterator<Item = usize>) -> Self {
        let mut classes: Vec<usize> = classes.into_iter().collect();
        classes.sort_unstable();
        classes.dedup();
        Self(classes)
    }

    pub fn for_link(is_link: bool) -> Self {
        Self(vec![is_link.into()])
    }

    pub fn is_link(&self) -> bool {
        self.has(1)
    }

    pub fn classes(&self) -> &[usize] {
        &self.0
    }

    pub fn first(&self) -> usize {
        self.0.first().copied().unwrap_or(0)
    }

    pub fn has(&self, class: usize) -> bool {
        self.0.contains(&class)
    }

    /// For each label, the probability that this answer is right to include it or to leave it out.
    fn right_on_each_label(&self, probabilities: &[f64]) -> impl Iterator<Item = f64> {
        probabilities.iter().enumerate().map(|(class, share)| if self.has(class) { *share } else { 1.0 - share })
    }
}

/// The kind of answer, which the task and the training labels decide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Target {
    #[default]
    OneLabel,
    SeveralLabels,
    /// The classes are "no" and "yes".
    Link,
}

impl Target {
    pub fn metrics(self) -> [Metric; 2] {
        match self {
            Self::OneLabel | Self::SeveralLabels => [Metric::MicroF1, Metric::MacroF1],
            Self::Link => [Metric::Auc, Metric::Accuracy],
        }
    }

    pub fn case_noun(self) -> &'static str {
        if self == Self::Link { "pair" } else { "node" }
    }

    /// The likeliest class. With several labels, every label above 50% if there is any.
    pub fn answer(self, probabilities: &[f64]) -> Answer {
        let classes = 0..probabilities.len();
        if self == Self::SeveralLabels && probabilities.iter().any(|&probability| probability > 0.5) {
            return Answer::of(classes.filter(|&class| probabilities[class] > 0.5));
        }
        // Reversed, so that the first of equal classes wins.
        Answer::of(classes.rev().max_by(|&a, &b| probabilities[a].total_cmp(&probabilities[b])))
    }

    /// The answer's probability. With several labels, the mean probability that it is right about a label.
    pub fn confidence(self, answer: &Answer, probabilities: &[f64]) -> f64 {
        match self {
            Self::SeveralLabels => answer.right_on_each_label(probabilities).sum::<f64>() / probabilities.len() as f64,
            Self::OneLabel | Self::Link => self.probability(answer, probabilities),
        }
    }

    /// The probability that the answer is exactly right. Several labels are taken to be independent.
    pub fn probability(self, answer: &Answer, probabilities: &[f64]) -> f64 {
        if answer.classes().iter().any(|&class| class >= probabilities.len()) {
            return 0.0;
        }
        match self {
            Self::SeveralLabels => answer.right_on_each_label(probabilities).product(),
            Self::OneLabel | Self::Link => probabilities.get(answer.first()).copied().unwrap_or(0.0),
        }
    }

    /// The second likeliest answer.
    pub fn runner_up(self, probabilities: &[f64]) -> Answer {
        let best = self.answer(probabilities);
        let classes = || 0..probabilities.len();
        let mut rivals: Vec<Answer> = classes().map(|class| Answer::of([class])).collect();
        if self == Self::SeveralLabels {
            let with_label_flipped = |label| Answer::of(classes().filter(|&class| best.has(class) != (class == label)));
            rivals.extend(classes().map(with_label_flipped));
        }
        rivals.retain(|rival| *rival != best && !rival.classes().is_empty());
        let probability = |answer: &Answer| self.probability(answer, probabilities);
        rivals.into_iter().max_by(|a, b| probability(a).total_cmp(&probability(b))).unwrap_or_default()
    }
}
