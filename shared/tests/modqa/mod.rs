pub mod asserts;
mod generating;
mod grading;
mod reading;
mod reporting;
