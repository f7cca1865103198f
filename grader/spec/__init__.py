"""Exam files: YAML to a solved Exam, with the file, the line and a fix in each error."""
