//! Terraform's value model and wire protocols.
