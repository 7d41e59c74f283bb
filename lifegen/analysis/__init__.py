"""What can be found out about a colony by running it."""
