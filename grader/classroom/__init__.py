"""Grades a class into an output folder.

results.json, grades.csv, report.html, feedback/   rewritten by each run that finishes, each file whole
adjustments.csv                                    a person's; only ever added to
.state/                                            each assessment as soon as it is made, to resume from
"""
