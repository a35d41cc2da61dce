pub mod asserts;
mod forms;
mod generating;
mod grading;
mod reading;
mod reporting;
mod wordings;
