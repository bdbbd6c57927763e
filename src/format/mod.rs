//! From bytes to levels, and from solutions to text.
