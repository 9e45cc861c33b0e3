"""A module for each command. They import the engine inside `command`, to keep --help quick."""
