pub mod asserts;
mod forms;
mod generating;
mod grading;
mod kinds;
mod kinds_in_words;
mod reading;
mod reporting;
mod wordings;
