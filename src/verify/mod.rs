//! Replays solutions and marks answers.
