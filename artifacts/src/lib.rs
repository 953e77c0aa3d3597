//! The four files of a research run: render, publish and re-check.
