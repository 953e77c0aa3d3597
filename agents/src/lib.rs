//! The roles in a research run: planner, researcher, checker and writer.
