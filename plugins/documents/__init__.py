"""The library of documents, and the documents of what is selected on the main page."""
