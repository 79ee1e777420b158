"""The usual headings and row types of tables, in the main European languages."""

from django.utils.translation import gettext_lazy as _

from stockmaniac.importing.rows import Vocabulary

ROLES = {
    "date": _("Date"),
    "time": _("Time"),
    "type": _("Type"),
    "account": _("Account"),
    "symbol": _("Symbol"),
    "isin": _("ISIN"),
    "name": _("Name of the security"),
    "quantity": _("Quantity"),
    "price": _("Price"),
    "price_currency": _("Currency of the price"),
    "cost": _("Cost of a share"),
    "amount": _("Amount before fee and tax"),
    "total": _("Amount after fee and tax"),
    "fee": _("Fee"),
    "tax": _("Tax"),
    "currency": _("Currency"),
    "note": _("Note"),
}

# Folded and without spaces. Of two headings for one role, the earlier one here is proposed.
_HEADINGS = {
    "date": "tradedate transactiondate executiondate handelstag ausfuhrungstag schlusstag date "
    "datum fecha data dato paivamaara day buchungstag buchungsdatum handelsdatum transaktionsdatum "
    "dateoperation datedoperation datedexecution fechaoperacion fechadeoperacion dataoperazione "
    "transactiedatum affarsdag handelsdag datatransakcji datetime timestamp bookingdate "
    "activitydate settlementdate valuedate valutadatum wertstellung",
    "time": "time uhrzeit zeit heure hora ora tijd tid godzina",
    "type": "type transactiontype action typ art transaktionsart transaktionstyp umsatzart "
    "buchungsart geschaftsart typedoperation typeoperation operation sens tipo tipodeoperacion "
    "tipooperazione operacion operazione operacao soort transactietype transaktionstype rodzaj "
    "operacja tapahtumatyyppi side buysell kaufverkauf activitytype activity transaction "
    "transaktion transactie vorgang aktion event",
    "account": "portfolio account accountname depot konto compte portefeuille cuenta cartera conto "
    "portafoglio rekening conta carteira depa portfel salkku",
    "symbol": "symbol ticker tickersymbol symbole simbolo symbool kurzel code epic wkn",
    "isin": "isin isincode codeisin codiceisin codigoisin isinnummer",
    "name": "securityname security instrument wertpapier wertpapiername bezeichnung name product "
    "produkt produit producto prodotto produto titre titel titolo titulo libelle valeur nom nombre "
    "nome naam effect fonds fund vardepapper verdipapir vaerdipapir namn navn nazwa walor "
    "arvopaperi stock company asset holding investment",
    "quantity": "quantity qty shares units noofshares numberofshares stuck stueck stuckzahl anzahl "
    "menge anteile nominal nominale bestand quantite qte cantidad titulos participaciones quantita "
    "quantidade aantal antal antall ilosc liczba maara",
    "price": "price unitprice shareprice pricepershare priceshare tradeprice lastprice kurs preis "
    "ausfuhrungskurs stuckpreis cours prix prixunitaire precio prezzo preco cotacao koers prijs "
    "pris cena kurssi",
    "price_currency": "pricecurrency kurswahrung handelswahrung instrumentvaluta",
    "cost": "costpershare averagecost avgcost averageprice avgprice costprice purchaseprice "
    "einstandskurs einstandspreis kaufkurs pru prixderevient preciomedio prezzomedio "
    "prezzodicarico precomedio aankoopkoers gav",
    "amount": "grossamount gross brutto bruttobetrag kurswert montantbrut brut importebruto bruto "
    "importolordo lordo valorbruto brutobedrag amount betrag montant importe importo montante "
    "bedrag belopp belop beløp beløb kwota summa value wert controvalore valor waarde wartosc",
    "total": "netamount net netto nettobetrag endbetrag ausmachenderbetrag montantnet importeneto "
    "neto importonetto valorliquido nettobedrag total totalamount gesamtbetrag gesamt summe totale "
    "totaal totalt razem",
    "fee": "fee fees commission commissions charges gebuhr gebuhren gebuehren provision spesen "
    "kosten frais courtage comision comisiones gastos commissione commissioni spese comissao "
    "comissoes transactiekosten avgift avgifter gebyr kurtage kurtasje prowizja kulut",
    "tax": "tax taxes withholdingtax steuer steuern quellensteuer kapitalertragsteuer impot impots "
    "taxe impuesto impuestos retencion imposta imposte tasse ritenuta imposto impostos belasting "
    "skatt skat podatek vero",
    "currency": "currency ccy wahrung waehrung devise monnaie divisa moneda valuta moeda munt "
    "waluta valuutta",
    "note": "note notes comment comments memo notiz kommentar bemerkung commentaire nota notas "
    "comentario opmerking uwagi description beschreibung descripcion descrizione descricao "
    "omschrijving beskrivning opis",
}
HEADINGS = {role: words.split() for role, words in _HEADINGS.items()}
CERTAINLY_GROSS = frozenset(HEADINGS["amount"][: HEADINGS["amount"].index("amount")])

TYPES = {
    "buy": _("Buy"),
    "sell": _("Sell"),
    "dividend": _("Dividend"),
    "interest": _("Interest"),
    "fee": _("Fee"),
    "tax": _("Tax"),
    "deposit": _("Deposit"),
    "withdrawal": _("Withdrawal"),
    "deliver_in": _("Delivery in"),
    "deliver_out": _("Delivery out"),
    "capital_return": _("Return of capital"),
    "extra_shares": _("Extra shares from a split"),
    "trade": _("Buy or sell, by the sign"),
    "payment": _("Deposit or withdrawal, by the sign"),
    "ignore": _("Nothing to book"),
}

# The order matters: a dividend's tax is a tax, and "Verkauf" holds "Kauf".
TYPE_WORDS = Vocabulary(
    {
        r"cancel|storn|annul|anula|reinvest|wiederanlage": "",
        r"\btax|steuer|impot|impuesto|retencion|impost|ritenuta|belasting|skatt?\b|podat": "tax",
        r"divid|dywid|ausschutt|ertrag|utdelning|utbytte|udbytte|osinko|distribution": "dividend",
        r"interes|interet|zins|juros|rente\b|ranta|odsetki|korko|coupon|kupon|cedola": "interest",
        r"\bfees?\b|gebu|frais|comis|commis|kosten|avgift|gebyr|op[lł]ata|prowizja|spese": "fee",
        r"return of capital|capital.return|kapitalruckzahlung": "capital_return",
        r"einlieferung|einbuchung|deliver\w*.in\b": "deliver_in",
        r"auslieferung|ausbuchung|deliver\w*.out\b": "deliver_out",
        r"^s$|\bsell|\bsold|\bsale|verk(auf|oop)|\bvent[ea]|\bvend|\bsalj|\bsalg|\bsolgt|sprzeda"
        r"|myynti": "sell",
        r"^b$|\bbuy|bought|purchase|kauf|sparplan|achat|souscription|compra|suscripcion|acquisto"
        r"|koop|\bkop|kjøp|køb|kupno|zakup|\bosto": "buy",
        r"withdraw|auszahlung|entnahme|retrait|retir|prelievo|levantamento|opname|uttag|uttak"
        r"|wyp[lł]ata|\bnosto": "withdrawal",
        r"deposit|einzahlung|einlage|versement|\bdepot$|ingreso|versamento|storting|insattning"
        r"|innskudd|indbetaling|wp[lł]ata|talletus": "deposit",
    }
)
