"""The usual headings and row types of tables, in the main European languages."""

from django.utils.translation import gettext_lazy as _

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
    "paid": _("Cost of all shares"),
    "amount": _("Amount before fee and tax"),
    "total": _("Amount after fee and tax"),
    "debit": _("Money out"),
    "credit": _("Money in"),
    "fee": _("Fee"),
    "tax": _("Tax"),
    "currency": _("Currency"),
    "rate": _("Exchange rate"),
    "sale_date": _("Date of the sale"),
    "sale_price": _("Price of the sale"),
    "sale_fee": _("Fee of the sale"),
    "sale_total": _("Proceeds of the sale"),
    "note": _("Note"),
}
SUMMED = frozenset({"fee", "tax"})
"""Several columns can have these roles."""

# Folded and without spaces. Of two headings for one role, the earlier one here is proposed.
_HEADINGS = {
    "date": "tradedate transactiondate executiondate handelstag ausfuhrungstag schlusstag date "
    "datum fecha data dato paivamaara day buchungstag buchungsdatum handelsdatum "
    "transaktionsdatum dateoperation datedoperation datedexecution fechaoperacion "
    "fechadeoperacion dataoperazione transactiedatum affarsdag handelsdag datatransakcji datetime "
    "timestamp bookingdate activitydate rundate processdate posteddate postingdate dealdate "
    "orderdate dateoftrade dateoftransaction paydate paymentdate ausfuhrungsdatum abschlussdatum "
    "zahltag datedeloperation datedetransaction datecomptable fechacontable datacontabile "
    "datadaoperacao boekdatum bokforingsdag handelsdato bokføringsdag kauppapaiva when "
    "settlementdate valuedate valutadatum wertstellung settledate datevaleur datedevaleur "
    "fechavalor datavaluta",
    "time": "time uhrzeit zeit heure hora ora tijd tid godzina",
    "type": "type transactiontype action typ art transaktionsart transaktionstyp umsatzart "
    "buchungsart geschaftsart typedoperation typeoperation operation sens tipo tipodeoperacion "
    "tipooperazione operacion operazione operacao soort transactietype transaktionstype rodzaj "
    "operacja tapahtumatyyppi side buysell kaufverkauf activitytype activity transaction "
    "transaktion transactie vorgang aktion event tradetype transtype txntype transcode "
    "transactioncode buyorsell direction kind movement buchungstyp vorgangsart buchung bewegung "
    "achatvente nature natureoperation naturedeloperation mouvement movimiento tipomovimiento "
    "tipodemovimiento compraventa causale segno tipodioperazione movimento tipodeoperacao "
    "koopverkoop mutatie typavtransaktion transaksjonstype",
    "account": "portfolio account accountname depot konto compte portefeuille cuenta cartera "
    "conto portafoglio rekening conta carteira depa portfel salkku accountnumber depotname "
    "depotnummer",
    "symbol": "symbol ticker tickersymbol symbole simbolo symbool kurzel code epic wkn "
    "stocksymbol stockticker stockcode securitysymbol tidm asxcode tickercode mnemo mnemonique "
    "valorennummer",
    "isin": "isin isincode codeisin codiceisin codigoisin isinnummer",
    "name": "securityname security instrument wertpapier wertpapiername bezeichnung name product "
    "produkt produit producto prodotto produto titre titel titolo titulo libelle valeur nom "
    "nombre nome naam effect fonds fund vardepapper verdipapir vaerdipapir namn navn nazwa walor "
    "arvopaperi stock company asset holding investment stockname companyname fundname sharename "
    "instrumentname productname assetname investmentname securitydescription share etf aktie "
    "aktien aktienname unternehmen firma wertpapierbezeichnung position societe support empresa "
    "accion activo azione strumento ativo aandeel aksje selskap bolag spolka osake",
    "quantity": "quantity qty shares units noofshares numberofshares stuck stueck stuckzahl "
    "anzahl menge anteile nominal nominale bestand quantite qte cantidad titulos participaciones "
    "quantita quantidade aantal antal antall ilosc liczba maara sharecount numshares "
    "numberofunits noofunits sharesowned sharesheld unitsheld stk stucke stucknominal "
    "nombredetitres nombredeparts nbtitres parts acciones unidades numerodeacciones azioni quote "
    "qta stuks aandelen wolumen kpl",
    "price": "price unitprice shareprice pricepershare priceshare tradeprice kurs preis "
    "ausfuhrungskurs stuckpreis cours prix prixunitaire precio prezzo preco cotacao koers prijs "
    "pris cena kurssi priceperunit executionprice fillprice dealprice unitcost nav preisprostuck "
    "preisjestuck kursprostuck anteilspreis einzelpreis coursdexecution coursunitaire "
    "preciounitario precioporaccion cotizacion prezzounitario precounitario",
    "price_currency": "pricecurrency kurswahrung handelswahrung instrumentvaluta",
    "cost": "costpershare averagecost avgcost averageprice avgprice costprice purchaseprice "
    "einstandskurs einstandspreis kaufkurs pru prixderevient preciomedio prezzomedio "
    "prezzodicarico precomedio aankoopkoers gav costshare costbasispershare averagecostbasis "
    "averagecostpershare buyprice buyingprice pricepaid entryprice boughtat purchasepricepershare "
    "einstiegskurs prixdachat coursdachat preciodecompra preciocompra prezzodiacquisto "
    "prezzoacquisto precodecompra aankoopprijs kopkurs inkopspris kjøpskurs købskurs cenazakupu "
    "kaufpreis",
    "amount": "grossamount gross brutto bruttobetrag kurswert montantbrut brut importebruto bruto "
    "importolordo lordo valorbruto brutobedrag grossvalue principal principalamount consideration "
    "amount betrag montant importe importo montante bedrag belopp belop beløp beløb kwota summa "
    "value wert controvalore valor waarde wartosc transactionamount umsatz",
    "total": "netamount net netto nettobetrag endbetrag ausmachenderbetrag montantnet importeneto "
    "neto importonetto valorliquido nettobedrag total totalamount gesamtbetrag gesamt summe "
    "totale totaal totalt razem netvalue nettotal netcash cashamount settlementamount amountpaid "
    "totalvalue totalprice cashflow abrechnungsbetrag buchungsbetrag gesamtpreis gesamtwert "
    "montanttotal importetotal importototale valortotal totaalbedrag",
    "fee": "fee fees commission commissions charges gebuhr gebuhren gebuehren provision spesen "
    "kosten frais courtage comision comisiones gastos commissione commissioni spese comissao "
    "comissoes transactiekosten avgift avgifter gebyr kurtage kurtasje prowizja kulut comm costs "
    "brokerage brokeragefee brokerfee brokerfees dealingfee dealingcharge tradingfee tradingfees "
    "transactionfee transactionfees transactioncosts exchangefee exchangefees clearingfee "
    "regulatoryfee secfee fxfee otherfees ptmlevy feescomm feescommissions commissionfees "
    "commissionsfees provisionen ordergebuhr ordergebuhren orderprovision borsengebuhr "
    "borsengebuhren borsenspesen borsenplatzgebuhr borsenentgelt handelsplatzgebuhr "
    "handelsplatzentgelt maklergebuhr maklercourtage fremdspesen fremdespesen fremdkosten "
    "transaktionskosten transaktionsgebuhr transaktionsentgelt entgelt kommission kaufgebuhr "
    "kaufgebuhren buyfee purchasefee fraisdecourtage fraisdebourse fraisdechange autresfrais "
    "corretaje canon canones corretagem emolumentos provisie beurskosten",
    "tax": "tax taxes withholdingtax steuer steuern quellensteuer kapitalertragsteuer impot "
    "impots taxe impuesto impuestos retencion imposta imposte tasse ritenuta imposto impostos "
    "belasting skatt skat podatek vero taxwithheld withholding foreigntax wht stampduty stamptax "
    "transactiontax ftt capitalgainstax kapitalertragssteuer kapest kest kapst abgeltungsteuer "
    "abgeltungssteuer solidaritatszuschlag solidaritaetszuschlag soli solz kirchensteuer kist "
    "auslquellensteuer auslandischequellensteuer verrechnungssteuer stempelsteuer stempelabgabe "
    "finanztransaktionssteuer ttf prelevementssociaux prelevementforfaitaire retenuealasource "
    "retenciones retencionenorigen retencionendestino ritenute bollo tobintax dividendbelasting "
    "bronbelasting beurstaks roerendevoorheffing kallskatt kildeskatt",
    "currency": "currency ccy wahrung waehrung devise monnaie divisa moneda valuta moeda munt "
    "waluta valuutta curr currencycode whg wkz",
    "note": "note notes comment comments memo notiz kommentar bemerkung commentaire nota notas "
    "comentario opmerking uwagi description beschreibung descripcion descrizione descricao "
    "omschrijving beskrivning opis remarks remark details narrative reference bemerkungen notizen "
    "anmerkung buchungstext verwendungszweck text remarque concepto observaciones",
    "paid": "totalcost costbasistotal totalcostbasis bookcost bookvalue amountinvested invested "
    "totalpaid purchasevalue kaufwert kaufsumme kaufbetrag einstandswert anschaffungskosten "
    "investiert montantinvesti couttotal costetotal valoredicarico aankoopwaarde "
    "anskaffningsvarde",
    "debit": "debit debits debitamount moneyout paidout cashout outflow withdrawals soll "
    "belastung ausgang ausgaben debe cargo cargos dare addebiti uscite debito af debet obciazenia",
    "credit": "credit credits creditamount moneyin paidin cashin inflow deposits haben gutschrift "
    "eingang einnahmen haber abono abonos avere accrediti entrate credito bij kredit uznania",
    "rate": "exchangerate fxrate fx conversionrate wechselkurs devisenkurs umrechnungskurs "
    "tauxdechange coursdechange tipodecambio cambio tassodicambio wisselkoers valutakurs "
    "vaxelkurs kurswaluty",
    "sale_date": "saledate selldate datesold solddate soldon dateofsale closedate exitdate "
    "verkaufsdatum verkauftam verkaufstag datedevente datevente fechadeventa fechaventa "
    "datavendita datadivendita datadevenda verkoopdatum saljdatum salgsdato datasprzedazy",
    "sale_price": "saleprice sellprice sellingprice soldprice soldat exitprice verkaufskurs "
    "verkaufspreis prixdevente coursdevente preciodeventa precioventa prezzodivendita "
    "prezzovendita precodevenda verkoopkoers verkoopprijs saljkurs salgskurs cenasprzedazy",
    "sale_fee": "salefee sellfee sellingfee sellcommission verkaufsgebuhr verkaufsgebuhren "
    "fraisdevente",
    "sale_total": "saleproceeds proceeds netproceeds verkaufserlos verkaufswert erlos",
}
# These come last: the day of a lot, today's figures, and the totals of several charges.
_SPECIAL = {
    "date": "purchasedate datepurchased dateofpurchase buydate datebought boughton purchasedon "
    "dateacquired acquisitiondate acquired opendate entrydate kaufdatum kauftag gekauftam "
    "anschaffungsdatum erwerbsdatum einstandsdatum datedachat dateachat datedacquisition "
    "fechadecompra fechacompra dataacquisto datadiacquisto datadecompra datadacompra aankoopdatum "
    "koopdatum kopdatum inkopsdatum kjøpsdato købsdato datazakupu ostopaiva",
    "price": "lastprice currentprice marketprice latestprice last aktuellerkurs kursaktuell "
    "letzterkurs coursactuel derniercours precioactual prezzoattuale huidigekoers",
    "amount": "marketvalue currentvalue marktwert aktuellerwert depotwert valorisation "
    "valordemercado valoreattuale marknadsvarde",
    "fee": "totalfees gesamtkosten totalfee feestotal totalcharges gebuhrengesamt gesamtgebuhren "
    "summegebuhren kostengesamt totalfrais fraistotaux totaldesfrais totalgastos totalcomisiones "
    "totalecommissioni totalekosten",
    "tax": "totaltax totaltaxes taxtotal taxestotal steuerngesamt steuergesamt gesamtsteuer "
    "gesamtsteuern summesteuern totalimpots totalimpuestos totaleimposte",
}
HEADINGS = {role: f"{words} {_SPECIAL.get(role, '')}".split() for role, words in _HEADINGS.items()}
PURCHASE_DATES = frozenset(_SPECIAL["date"].split())
OF_TODAY = frozenset(f"{_SPECIAL['price']} {_SPECIAL['amount']}".split())
TOTAL_CHARGES = frozenset(f"{_SPECIAL['fee']} {_SPECIAL['tax']}".split())
_GENERAL = (
    "fee fees charges costs gebuhren gebuehren kosten spesen frais gastos spese avgifter tax "
    "taxes steuer steuern impots impuestos imposte tasse impostos belasting skatt"
)
GENERAL_CHARGES = frozenset(_GENERAL.split())
VAGUE_AMOUNTS = frozenset(
    {"value", "wert", "kurswert", "valor", "controvalore", "waarde", "totalvalue"}
)
CERTAINLY_GROSS = frozenset(HEADINGS["amount"][: HEADINGS["amount"].index("amount")])

TYPES = {
    "buy": _("Buy"),
    "sell": _("Sell"),
    "dividend": _("Dividend"),
    "reinvest": _("Reinvested dividend"),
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
