//! No command loses a file or an edit of the user's.
