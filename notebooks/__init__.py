"""The lessons and their own code, which `helpers.course.lessons` loads."""
