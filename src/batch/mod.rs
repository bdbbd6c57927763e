//! Solves files and folders of levels in parallel.
