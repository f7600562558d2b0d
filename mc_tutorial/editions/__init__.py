"""Tells answers from questions, and makes the notebooks that students get."""
