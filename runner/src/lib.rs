//! Drives Terraform and OpenTofu through scenarios and checks what they plan and apply.
