"""Reads, evaluates and typesets the maths that students type. Nothing is ever passed to eval."""
