//! Renders a run for people and for other programs.
