//! What a provider's acceptance tests need.

mod under_test;
