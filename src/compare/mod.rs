//! Regression checks between two runs.
