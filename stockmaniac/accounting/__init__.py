"""The arithmetic of a book: lots, prices, rates, values and returns.

Nothing here knows of Django, a database or a file. Entries go in, figures come out:

    entries -> replay -> valuation -> holdings, performance
"""
