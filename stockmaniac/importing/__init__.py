"""From files to a book: formats make a statement, and `booking` enters it."""
