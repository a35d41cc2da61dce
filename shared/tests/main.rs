//! Tests of the core crate through its public functions.

#![cfg(test)]

mod import;
mod learn;
mod modqa;
mod panel;
