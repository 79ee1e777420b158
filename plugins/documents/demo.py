"""Papers from a made-up bank, for the demo's transactions."""

import io
from collections.abc import Sequence
from datetime import date

from stockmaniac.accounting.entries import TRADES, Kind
from stockmaniac.accounts.models import User
from stockmaniac.documents.storing import store
from stockmaniac.documents.targets import Target
from stockmaniac.ledger.models import Transaction
from stockmaniac.ledger.scope import Scope

BANK = "Lindenhof Bank"


def fill_demo(user: User) -> None:
    scope = Scope.of(user)
    latest = scope.transactions().select_related("security", "portfolio").order_by("-day")
    for trade in latest.filter(kind__in=TRADES, portfolio__tracks_cash=True):
        _keep_note(scope, "Contract note", trade)
    for dividend in latest.filter(kind=Kind.DIVIDEND)[:6]:
        _keep_note(scope, "Dividend advice", dividend)
    year = user.today.year - 2
    for portfolio in scope.portfolios():
        lines = [BANK, f"Annual statement {year}", f"Account: {portfolio}", "Keep for your taxes."]
        store(
            scope,
            f"Annual statement {year}, {portfolio}.pdf",
            io.BytesIO(letter(lines)),
            [Target.of("portfolio", portfolio.pk)],
            day=date(year, 12, 31),
            description="For the tax return",
        )


def letter(lines: Sequence[str]) -> bytes:
    """A PDF of one page. The first line is its heading."""
    from pypdf import PdfWriter
    from pypdf.generic import DictionaryObject, NameObject, StreamObject

    def dictionary(**entries: object) -> DictionaryObject:
        return DictionaryObject({NameObject(f"/{name}"): value for name, value in entries.items()})

    names = {
        "Type": "Font",
        "Subtype": "Type1",
        "BaseFont": "Helvetica",
        "Encoding": "WinAnsiEncoding",
    }
    font = dictionary(**{key: NameObject(f"/{name}") for key, name in names.items()})
    shown = " /F 12 Tf T* ".join(f"<{line.encode('cp1252').hex()}> Tj" for line in lines)
    text = StreamObject()
    text.set_data(f"BT /F 20 Tf 28 TL 70 760 Td {shown} ET".encode())
    writer = PdfWriter()
    page = writer.add_blank_page(595, 842)
    page[NameObject("/Resources")] = dictionary(Font=dictionary(F=font))
    page.replace_contents(text)  # type: ignore[arg-type]
    writer.write(pdf := io.BytesIO())
    return pdf.getvalue()


def _keep_note(scope: Scope, title: str, booked: Transaction) -> None:
    figures = {"Price": booked.price, "Amount": booked.amount, "Fee": booked.fee, "Tax": booked.tax}
    lines = [BANK, f"{title} of {booked.day}", f"{booked.get_kind_display()}: {booked.security}"]
    lines += [f"Quantity: {booked.quantity}"] if booked.quantity else []
    lines += [f"{name}: {value} {booked.currency}" for name, value in figures.items() if value]
    symbol = booked.security.symbol if booked.security else ""
    name = f"{title} {symbol} {booked.day}.pdf"
    target = Target.of("transaction", booked.pk)
    store(scope, name, io.BytesIO(letter(lines)), [target])
