"""Many renders at once, and renders inside other tools. All of it sees only Results."""
