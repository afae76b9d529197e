"""Finds the submissions that share unusual code. It gives evidence, and never touches a score.

entries.py      who is compared: a class, its earlier terms, and the code that everyone was given
preprocess.py   C++ without comments, macros and disabled code, even if it does not compile
cpp_steps.py    a program as `Step`s, which are the same however a statement is spelled; python_steps.py too
features.py     what is counted: steps alone, in their surroundings, and their names and literals
ranking.py      weights the features by rarity, and scores the pairs
evidence.py     the lines behind a score
run.py          all of these in turn
"""
