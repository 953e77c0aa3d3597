//! Fetches and runs small transformer encoders on the CPU.
