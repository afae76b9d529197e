"""Renders results, and decides nothing. Students' text is always passed as text, never as markup."""

# The class report, and the folders beside it that it links to.
REPORT, FEEDBACK, STAFF = "report.html", "feedback", "for-staff"
