//! The Models page, where the owner adds services and picks their models.

mod card;
mod client;
mod form;
mod page;
mod picked;
mod picker;
mod presets;
mod test_button;

pub use page::page;
