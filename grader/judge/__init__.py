"""From runs and findings to verdicts and points. Only `score` does arithmetic on points."""
