"""The words that matching must be careful with."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Tickers that the news also prints in capitals for other reasons. Shorter ones always count so.
SYMBOL_WORDS = _words("""
    ADR AGM ALERT ALL AND ANY API APP ARE AUD BEST BIG BILL BOND BUY CAD CAN CAR CASH CAT CEO
    CET CFO CHF COO COP COST CPI CPU CTO DAS DAX DER DIE DOW EAT ECB EDT EPS ESG EST ETF EUR
    EVER FAQ FAST FBI FCC FDA FED FOR FREE FTC FULL FUN FUND GAIN GAS GBP GDP GET GMT GOLD GOOD
    GPU HAS HOLD HOPE HOT IMF IPO IRA IRS JOB JPY KEY LIFE LIVE LLC LNG LOVE LOW MAIN MAN MORE
    MOVE NATO NET NEW NEWS NEXT NOT NOW NYC NYSE OIL ONE OPEC OPEN OTC OUT OWN PAY PDF PLAY PLUS
    PMI POST PPI REAL REIT ROI RSS RUN SAFE SALE SAVE SEC SEE SELL SPAC SUN SUV TAX TEAM TECH
    THE TIME TOP TRUE TWO UAE UND UPDATE USA USD UTC VAT VERY VIDEO WAR WAS WATCH WAY WELL WHO
    WIN WORK YOU YTD
""")

# Names of companies that also begin sentences, or stand in headlines, as ordinary words.
NAME_WORDS = _words("""
    advanced affirm align alliance american applied ball bill block bond booking box carnival
    carrier cash charter chewy compass continental crown delta digital discover dow edge elastic
    express first flex focus fox frontier fund gap general global gold ice international key
    match microchip mosaic national news next nice oil on one open orange pool post power
    premier progressive public root sage sea service shift silver snap southern square standard
    strategy sun target team toast total trade travelers union united unity universal waters
    wise wish world zoom
""")

# What follows a company's name in a register or on a statement, without its full stops.
LEGAL_FORMS = _words("""
    ab adr ads ag aktiengesellschaft and as asa bv co common companies company corp corporation
    gmbh group holding holdings inc incorporated kgaa limited llc lp ltd na new nv on ord
    ordinary oyj platforms plc reg registered sa se shares shs spa st stock vz
""") | {""}

# What the press leaves out after a name of one word.
TRADES = _words("communications motor pharmaceuticals systems technologies technology wholesale")
