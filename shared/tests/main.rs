//! Tests of the core crate through its public functions.

#![cfg(test)]

mod import;
mod modqa;
mod panel;
