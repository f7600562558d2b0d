"""Each lesson's tasks: right answers, likely mistakes and replies."""
