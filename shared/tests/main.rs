//! Tests of the core crate through its public functions.

#![cfg(test)]

mod folders;
mod import;
mod learn;
mod modqa;
mod panel;
mod supervision;
