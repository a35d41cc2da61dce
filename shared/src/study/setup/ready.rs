//! The schemes that come with Graphmoot. The machine answers a field by its id, so the texts may be edited freely.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::field::{Choice, Field, FieldKind};
use super::guidelines::{Example, Guidelines};
use crate::modqa::ErrorClass;
use crate::names::Named;

pub const ERROR_CLASS: &str = "error_class";
pub const READING: &str = "reading";
pub const CAUSE: &str = "cause";
pub const WHO_WAS_RIGHT: &str = "who_was_right";
pub const DATA_LABEL: &str = "data_label";
/// Left without options, it is given the classes of the study's runs.
pub const BETTER_LABEL: &str = "better_label";

pub const CONSENT: &str = "You are asked to read what computer programs wrote about graphs, and to judge their \
    mistakes.\n\nWe store your answers, your comments and how long each item takes, and your Prolific IDs if you come \
    from there. We do not store your name or address. The answers may be published without those IDs.\n\nYou may stop at \
    any time. To have your data deleted, give the study's lead the worker number from your last screen.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ReadyScheme {
    ErrorClasses,
    ReadingAndCause,
    Debate,
}

fn field(id: &str, kind: FieldKind, prompt: &str, options: &[(&str, &str)]) -> Field {
    let options = options.iter().map(|&(id, text)| Choice { id: id.to_owned(), text: text.to_owned() }).collect();
    Field { id: id.to_owned(), prompt: prompt.to_owned(), kind, options, optional: kind != FieldKind::Single }
}

fn error_classes() -> Vec<Field> {
    let mut classes = vec![("correct", "The matrix is right."), ("no_matrix", "There is no whole matrix to judge.")];
    classes.extend(ErrorClass::VARIANTS.iter().map(|class| (class.name(), class.meaning())));
    vec![
        field(ERROR_CLASS, FieldKind::Single, "What is wrong with the model's matrix?", &classes),
        field("cells", FieldKind::Cells, "Which cells show it best?", &[]),
    ]
}

fn reading_and_cause() -> Vec<Field> {
    let readings = [
        ("right", "Yes: it read the model's final answer, or rightly found none."),
        ("wrong", "No: it read something else, or missed the answer."),
    ];
    let causes = [
        ("none", "There is no mistake."),
        ("skipped_step", "An operation was left out."),
        ("wrong_target", "An operation was done to the wrong node or edge."),
        ("did_not_renumber", "Nodes were not renumbered after a removal."),
        ("counted_from_one", "Nodes were counted from 1, not from 0."),
        ("miscopied", "The graph was misread, or copied wrongly."),
        ("miscounted", "The graph is right, but the answer does not follow from it."),
        ("no_attempt", "The response does not try the task, or never ends it."),
        ("other", "Something else, or I cannot tell."),
    ];
    vec![
        field(READING, FieldKind::Single, "Did the grader read the right answer?", &readings),
        field(CAUSE, FieldKind::Single, "What caused the mistake?", &causes),
        field("evidence", FieldKind::Spans, "Where does it first go wrong?", &[]),
    ]
}

fn debate() -> Vec<Field> {
    let sides =
        [("both", "Both."), ("gnns", "Only the GNNs."), ("experts", "Only the experts."), ("neither", "Neither.")];
    let failures = [
        ("ignored_text", "An expert ignored what the text says."),
        ("misled_by_neighbours", "The neighbours or walks misled them."),
        ("invented", "An expert made up evidence."),
        ("gave_way", "A right expert gave way to a wrong one."),
        ("answer_contradicts", "An answer does not follow from its own analysis."),
        ("bad_summary", "The summary or its scores were wrong."),
        ("too_little", "The description says too little to decide."),
    ];
    let labels =
        [("right", "It is right, or as good as any."), ("wrong", "It is wrong."), ("unsure", "I cannot tell.")];
    vec![
        field(DATA_LABEL, FieldKind::Single, "Is the data set's own label right?", &labels),
        Field { optional: true, ..field(BETTER_LABEL, FieldKind::Single, "If it is wrong, what should it be?", &[]) },
        field(WHO_WAS_RIGHT, FieldKind::Single, "Who was right, in your own view?", &sides),
        field("failures", FieldKind::Multiple, "What failed in the debate?", &failures),
        field("evidence", FieldKind::Spans, "Where does the debate go wrong?", &[]),
    ]
}

impl ReadyScheme {
    pub fn title(self) -> &'static str {
        match self {
            Self::ErrorClasses => "The paper's error classes",
            Self::ReadingAndCause => "The grader's reading, and the cause",
            Self::Debate => "Debates and the data's labels",
        }
    }

    pub fn fields(self) -> Vec<Field> {
        let mut fields = match self {
            Self::ErrorClasses => error_classes(),
            Self::ReadingAndCause => reading_and_cause(),
            Self::Debate => debate(),
        };
        fields.push(field("comment", FieldKind::Comment, "Anything else?", &[]));
        fields
    }

    pub fn guidelines(self) -> Guidelines {
        let (text, examples): (&str, &[[&str; 2]]) = match self {
            Self::ErrorClasses => (
                "A program was given a graph as a matrix, and asked to change it. A 1 in row 2, column 5 means that nodes \
                2 and 5 are joined. You see the matrix before, the program's matrix and the true one, with the \
                differences marked.\n\n\
                First rule out four things, in this order. Is there no whole matrix? Is it right? Is it ragged or not \
                square? Is it the same as before the operations? If none fits, go by the operations.\n\n\
                Only edges were added or removed: check the number of nodes. If that is right, look at the wrong cells. \
                Are they only cells that the operations name? Is any far from those? If all others are next to them, \
                diagonals included, say whether the named cells are right too.\n\n\
                Only nodes were added: count the nodes. If there are as many as there should be, look for a 1 in the new \
                rows and columns. If there is none, the rest was copied wrongly.\n\n\
                Only nodes were removed: count the nodes. If there are as many as there should be, the size is right \
                and the cells are not.\n\n\
                Any other mix: either the number of nodes is wrong, or the size is right and the cells are not.",
                &[
                    [
                        "Add an edge between 1 and 4. The program set row 1, column 3, and left column 4 at 0.",
                        "A cell next to the right one changed instead.",
                    ],
                    [
                        "Add a node to a graph of 5. The matrix has 6 rows, and the last has a 1 in it.",
                        "An added node was given edges.",
                    ],
                ],
            ),
            Self::ReadingAndCause => (
                "A program was given a graph, some changes to make, and a question. An automatic grader then looked for \
                the program's final answer, and the part that it read is highlighted.\n\nFirst say whether the grader \
                read the answer that the program meant to give, be that answer right or wrong. Then judge the program's \
                final answer, and choose the earliest cause that you can see.",
                &[
                    [
                        "“I first thought 4, but the answer is 5.” The grader read 4.",
                        "No: it read something else. The cause is judged by the 5.",
                    ],
                    [
                        "A node was to be added to 7, and the program says that there are 7.",
                        "An operation was left out.",
                    ],
                ],
            ),
            Self::Debate => (
                "Two kinds of program tried to label something in a network: GNNs, which only vote, and experts, which \
                debate. Read the description first and decide for yourself. The data set's own label can be wrong.\n\n\
                Call it wrong only where another is clearly better. Then say who was right by your own answer, and tick \
                all that failed in the debate, or nothing.",
                &[[
                    "A chess program is labelled “fonts”. The GNNs say “games”, and the experts “fonts”.",
                    "The label is wrong and should be “games”. Only the GNNs were right.",
                ]],
            ),
        };
        let example = |[case, label]: &[&str; 2]| Example { case: (*case).to_owned(), label: (*label).to_owned() };
        Guidelines { text: text.to_owned(), examples: examples.iter().map(example).collect() }
    }
}
