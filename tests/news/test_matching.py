import pytest

from stockmaniac.plugins.news.matching import Matcher, Terms
from stockmaniac.plugins.news.mentions import match_again, securities_of
from stockmaniac.plugins.news.models import Interest, Item
from stockmaniac.plugins.news.text import words_of

SECURITIES = {
    symbol: Terms([symbol], isin, name, keywords)
    for symbol, name, isin, keywords in (
        ("A", "Agilent Technologies, Inc.", "", []),
        ("ALL", "The Allstate Corporation", "", []),
        ("IT", "Gartner, Inc.", "", []),
        ("O", "Realty Income Corp", "", []),
        ("NOW", "NOW", "", []),
        ("AAPL", "Apple Inc.", "US0378331005", ["iPhone", "App Store", "IOS"]),
        ("TGT", "Target Corporation", "", []),
        ("BBY", "Best Buy Co., Inc.", "", []),
        ("T", "AT&T Inc.", "", []),
        ("SAP.DE", "SAP SE", "", []),
        ("NESN.SW", "NESTLÉ S.A.", "", []),
        ("7203.T", "Toyota Motor Corp", "", ["トヨタ"]),
        ("AMZN", "Amazon.com, Inc.", "", []),
        ("BRK.B", "Berkshire Hathaway Inc. Class B", "", []),
    )
}


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("A good day for all, and it shows", ""),
        ("A Plan For IT: ALL Hands NOW", ""),
        ("ALL IT TAKES IS A SAPLING", ""),
        ("Spending on information technology (IT) rises", ""),
        ("Spending On Information Technology (IT) Rises", ""),
        ("A drug for acute lymphoblastic leukemia (ALL) is approved", ""),
        ("Analysis: A shares rally; Update: ALL is well", ""),
        ("Series A round values it at $7203", ""),
        ("Option (A) costs $A5 or less", ""),
        ("Buy $A and $IT", "A IT"),
        ("The insurer (NYSE: ALL) and NYSE:NOW", "ALL NOW"),
        ("ServiceNow (NOW) beats", "NOW"),
        ("Agilent beats, and so does Toyota", "A 7203.T"),
        ("Target (TGT) and Realty (O) beat", "TGT O"),
        ("Allstate's losses grow", "ALL"),
        ("AAPL, AMZN lead", "AAPL AMZN"),
        ("aapl and AAPLX", ""),
        ("Notice for us0378331005", "AAPL"),
        ("Apple rises", "AAPL"),
        ("An apple a day, and a Pineapple", ""),
        ("New IPHONE™; the app store", "AAPL"),
        ("Ios is an island", ""),
        ("Analyst Raises Price Target", ""),
        ("Target missed, say the planners", ""),
        ("Shoppers return to Target after a slow summer", "TGT"),
        ("Target's sales fall", "TGT"),
        ("The best buy of the year", ""),
        ("Best Buy cuts jobs", "BBY"),
        ("AT&T cuts debt", "T"),
        ("Look at T-bills", ""),
        ("SAP-Aktie steigt", "SAP.DE"),
        ("Rates sap demand. Sap rises in spring", ""),
        ("Nestle and Amazon", "NESN.SW AMZN"),
        ("7203.T gains", "7203.T"),
        ("今日トヨタが上昇", "7203.T"),
        ("Berkshire Hathaway buys more", "BRK.B"),
    ],
)
def test_what_a_text_is_about(text, symbols):
    item = Item(title=text, summary="", words=words_of(text))
    assert Matcher(SECURITIES).securities_in(item) == set(symbols.split())


def test_a_security_that_goes_while_it_is_matched_is_passed_over(book):
    book.load("symbol,currency\nX,EUR")
    Interest.objects.all().delete()
    (security,) = securities_of(book.user)
    book.scope.securities().delete()
    match_again(security)
    assert not Interest.objects.exists()
