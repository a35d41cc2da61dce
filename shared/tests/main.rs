//! Tests of the core crate through its public functions.

#![cfg(test)]

mod checking;
mod class_descriptions;
mod comparing;
mod corrections;
mod exhibits;
mod figures;
mod file_roles;
mod folders;
mod fuzzing;
mod gmagent;
mod graph_files;
mod import;
mod learn;
mod links;
mod model_labels;
mod modqa;
mod node_labels;
mod opening;
mod opinions;
mod predicting;
mod replay;
mod results;
mod samples;
mod stage;
mod structure;
mod study;
mod supervision;
mod tuning;
mod weighted_vote;
