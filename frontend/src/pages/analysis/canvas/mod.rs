//! A whole graph on a canvas that pans and zooms: in WebGL2, or without it in the canvas's 2D context.

mod camera;
mod canvas_2d;
mod colour;
mod component;
mod controller;
mod gpu_wait;
mod painter;
mod renderer;
mod webgl;

pub use colour::{Colour, FADED, GREY, css};
pub use component::GraphCanvas;
pub use renderer::Marks;
