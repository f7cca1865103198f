"""What students hand in, as Submissions."""
