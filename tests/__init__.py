"""What spans languages: one suite, run through every binding."""
