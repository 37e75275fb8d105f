//! A Terraform provider of corner cases.
