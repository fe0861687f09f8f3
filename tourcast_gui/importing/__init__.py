"""The dialog that shows how a file was read. It loads pandas, so not at start-up."""
