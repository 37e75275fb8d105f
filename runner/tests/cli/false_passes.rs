//! A check that could not have failed is refused, and the wrong event satisfies none.
