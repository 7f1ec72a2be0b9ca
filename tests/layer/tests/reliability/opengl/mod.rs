//! OpenGL's objects as kernel arguments: by copying on real OpenGL, and shared by a driver that the
//! layer imitates.

mod both_ways;
mod copying;
#[path = "../../../../../examples/tour/src/bin/17_opengl/headless.rs"]
mod headless;
mod imitation;
mod objects;
mod sharing;
