"""The command line: a thin shell over grader.api."""
