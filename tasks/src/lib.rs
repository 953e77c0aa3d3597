//! Jobs beside the research run: check a claim, judge a text, search.
