"""Renders results, and decides nothing. Students' text is always passed as text, never as markup."""
