//! Turns configuration into ready ports.
