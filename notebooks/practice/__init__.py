"""Each lesson's kinds of practice question: one function for each."""
