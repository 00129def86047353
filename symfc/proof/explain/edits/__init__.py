"""Small edits to a member's text, each with the mistake that it undoes."""
