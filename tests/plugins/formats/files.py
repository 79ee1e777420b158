"""A small made-up file in each format.

In the whole accounts 2,000 arrive, 10 shares cost 1,005 with a fee of 5, and they pay a dividend of
20 less 3 in tax, which leaves 1,012.
"""

ISIN = "US0378331005"
DEGIRO = "Datum,Uhrzeit,Valutadatum,Produkt,ISIN,Beschreibung,FX,Änderung,,Saldo,,Order-ID"
REVOLUT = "Date,Ticker,Type,Quantity,Price per share,Total Amount,Currency,FX Rate"
SCHWAB = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount"
TRADING_212 = (
    "Action,Time,ISIN,Ticker,Name,No. of shares,Price / share,Currency (Price / share),Total,"
    "Currency (Total),Withholding tax,Currency (Withholding tax),Currency conversion fee,"
    "Currency (Currency conversion fee)"
)
TRADE_REPUBLIC = "date;category;type;asset_class;name;symbol;shares;price;amount;fee;tax;currency"
YAHOO = "Symbol,Current Price,Date,Trade Date,Purchase Price,Quantity,Commission,Transaction Type"


def flex(sections):
    return f"""<FlexQueryResponse><FlexStatements><FlexStatement accountId="U1" toDate="20240630">
{sections}
</FlexStatement></FlexStatements></FlexQueryResponse>"""


def ofx(transactions, rest=""):
    return f"""OFXHEADER:100

<OFX><INVSTMTMSGSRSV1><INVSTMTTRNRS><INVSTMTRS><DTASOF>20240630<CURDEF>USD
<INVACCTFROM><BROKERID>example.com<ACCTID>7</INVACCTFROM>
<INVTRANLIST><DTSTART>20240101
{transactions}
</INVTRANLIST>{rest}</INVSTMTRS></INVSTMTTRNRS></INVSTMTMSGSRSV1>
<SECLISTMSGSRSV1><SECLIST><STOCKINFO><SECINFO><SECID><UNIQUEID>037833100</SECID>
<SECNAME>A &amp; B<TICKER>ACME</SECINFO></STOCKINFO></SECLIST></SECLISTMSGSRSV1></OFX>"""


WHOLE_ACCOUNTS = {
    "Avanza": f"""\
Datum;Konto;Typ av transaktion;Värdepapper/beskrivning;Antal;Kurs;Belopp;Courtage;Valuta;ISIN
2024-03-05;ISK;Utländsk källskatt;Acme 15%;10;-;-3,00;-;SEK;{ISIN}
2024-03-05;ISK;Utdelning;Acme;10;2;20,00;-;SEK;{ISIN}
2024-02-02;ISK;Köp;Acme;10;100;-1005,00;5;SEK;{ISIN}
2024-02-01;ISK;Insättning;Från banken;-;-;2000;-;SEK;""",
    "DEGIRO": f"""{DEGIRO}
05-03-2024,08:00,05-03-2024,ACME,{ISIN},Dividendensteuer,,EUR,"-3,00",EUR,"1012,00",
05-03-2024,08:00,05-03-2024,ACME,{ISIN},Dividende,,EUR,"20,00",EUR,"1015,00",
02-02-2024,11:00,02-02-2024,,,Degiro Cash Sweep Transfer,,EUR,"1005,00",EUR,"995,00",
02-02-2024,10:00,02-02-2024,ACME,{ISIN},Transaktionsgebühr,,EUR,"-5,00",EUR,"995,00",a1
02-02-2024,10:00,02-02-2024,ACME,{ISIN},Kauf 10 zu je 100 EUR,,EUR,"-1000,00",EUR,"1000,00",a1
01-02-2024,09:00,01-02-2024,,,Einzahlung,,EUR,"2000,00",EUR,"2000,00",""",
    "Fidelity": """
Run Date,Action,Symbol,Description,Quantity,Price ($),Commission ($),Amount ($),Cash Balance ($)
03/05/2024, FOREIGN TAX PAID ACME (ACME) (Cash),ACME,ACME INC,0.000,,,-3,1012
03/05/2024, DIVIDEND RECEIVED ACME (ACME) (Cash),ACME,ACME INC,0.000,,,20,1015
02/02/2024, YOU BOUGHT ACME (ACME) (Cash),ACME,ACME INC,10,100,5,-1005,995
02/01/2024, Electronic Funds Transfer Received (Cash), ,No Description,0.000,,,2000,2000

"This sentence is a disclaimer, and no row."
Date downloaded 06/30/2024 3:00 pm""",
    "Interactive Brokers: Flex XML": flex(f"""\
<Trades><Order currency="USD" symbol="ACME" quantity="10" tradePrice="100"/>
<Trade currency="USD" assetCategory="STK" symbol="ACME" isin="{ISIN}" quantity="10"
 tradePrice="100" dateTime="20240202;093000" ibCommission="-5"/></Trades><CashTransactions>
<CashTransaction currency="USD" type="Deposits/Withdrawals" dateTime="20240201" amount="2000"/>
<CashTransaction currency="USD" type="Dividends" symbol="ACME" dateTime="20240305" amount="20"/>
<CashTransaction currency="USD" type="Dividends" amount="20" levelOfDetail="SUMMARY"/>
<CashTransaction currency="USD" type="Withholding Tax" symbol="ACME" dateTime="20240305"
 amount="-3"/></CashTransactions>
<OpenPositions><OpenPosition currency="USD" symbol="ACME" position="10"/></OpenPositions>
<CashReport><CashReportCurrency currency="USD" endingCash="1012"/></CashReport>"""),
    "Interactive Brokers: Flex CSV": f"""\
CurrencyPrimary,Symbol,ISIN,TradeDate,Quantity,TradePrice,IBCommission,Buy/Sell
USD,ACME,{ISIN},20240202,10,100,-5,BUY
CurrencyPrimary,Symbol,Description,Date/Time,Amount,Type
USD,,CASH RECEIPTS,20240201,2000,Deposits/Withdrawals
USD,ACME,ACME CASH DIVIDEND,20240305;202000,20,Dividends
USD,ACME,ACME US TAX,20240305;202000,-3,Withholding Tax""",
    "Interactive Brokers: Activity Statement": f"""\
Statement,Header,Field Name,Field Value
Statement,Data,Period,"January 1, 2024 - June 30, 2024"
Cash Report,Header,Currency Summary,Currency,Total
Cash Report,Data,Ending Cash,USD,1012
Open Positions,Header,DataDiscriminator,Asset Category,Currency,Symbol,Quantity,Close Price
Open Positions,Data,Summary,Stocks,USD,ACME,10,100
Trades,Header,DataDiscriminator,Asset Category,Currency,Symbol,Date/Time,Quantity,T. Price,\
Proceeds,Comm/Fee
Trades,Data,Order,Stocks,USD,ACME,"2024-02-02, 09:30:00",10,100,-1000,-5
Trades,Total,,Stocks,USD,,,,,-1000,-5
Deposits & Withdrawals,Header,Currency,Settle Date,Description,Amount
Deposits & Withdrawals,Data,USD,2024-02-01,Electronic Fund Transfer,2000
Deposits & Withdrawals,Data,Total,,,2000
Dividends,Header,Currency,Date,Description,Amount
Dividends,Data,USD,2024-03-05,ACME({ISIN}) Cash Dividend USD 2 per Share,20
Withholding Tax,Header,Currency,Date,Description,Amount,Code
Withholding Tax,Data,USD,2024-03-05,ACME({ISIN}) Cash Dividend - US Tax,-3,
Financial Instrument Information,Header,Asset Category,Symbol,Description,Security ID,Multiplier
Financial Instrument Information,Data,Stocks,ACME,ACME INC,{ISIN},1""",
    "OFX": ofx(
        """\
<INVBANKTRAN><STMTTRN><TRNTYPE>CREDIT<DTPOSTED>20240201<TRNAMT>2000,00</STMTTRN></INVBANKTRAN>
<BUYSTOCK><INVBUY><INVTRAN><FITID>1<DTTRADE>20240202120000.000[-5:EST]<MEMO></INVTRAN>
<SECID><UNIQUEID>037833100</SECID><UNITS>10<UNITPRICE>100<FEES>5<TOTAL>-1005</INVBUY></BUYSTOCK>
<INCOME><INVTRAN><FITID>2<DTTRADE>20240305</INVTRAN><SECID><UNIQUEID>037833100</SECID>
<INCOMETYPE>DIV<TOTAL>17<WITHHOLDING>3</INCOME>""",
        "<INVBAL><AVAILCASH>1012</INVBAL>",
    ),
    "Portfolio Performance: CSV": f"""\
Datum;Typ;Wert;Buchungswährung;Gebühren;Steuern;Stück;ISIN;Wertpapiername
2024-02-01T00:00;Einlage;2.000,00;EUR;;;;;
2024-02-02T00:00;Kauf;-1.005,00;EUR;5,00;;10;{ISIN};Acme
2024-03-05T00:00;Dividende;17,00;EUR;;3,00;10;{ISIN};Acme""",
    "Portfolio Performance: XML": """\
<client id="1"><version>66</version><baseCurrency>EUR</baseCurrency>
<securities><security id="2"><name>Acme</name><currencyCode>EUR</currencyCode>
<tickerSymbol>ACME</tickerSymbol><prices><price t="2024-02-02" v="10000000000"/>
<price t="2024-04-30" v="11000000000"/></prices><events><event><date>2024-03-01</date>
<type>STOCK_SPLIT</type><details>2:1</details></event></events></security></securities>
<accounts><account id="3"><name>Cash</name><currencyCode>EUR</currencyCode><transactions>
<account-transaction><date>2024-02-01</date><amount>200000</amount><type>DEPOSIT</type>
</account-transaction>
<account-transaction><date id="4">2024-02-02T00:00</date><amount>100500</amount><type>BUY</type>
<security reference="2"/><crossEntry id="5"><account reference="3"/>
<portfolio id="6"><name>Depot</name><referenceAccount reference="3"/><transactions>
<portfolio-transaction><date reference="4"/><amount>100500</amount><security reference="2"/>
<crossEntry reference="5"/><shares>1000000000</shares><type>BUY</type><units><unit type="FEE">
<amount currency="EUR" amount="500"/></unit></units></portfolio-transaction></transactions>
</portfolio></crossEntry></account-transaction>
<account-transaction><date>2024-03-05</date><amount>1700</amount><security reference="2"/>
<type>DIVIDENDS</type><units><unit type="TAX"><amount currency="EUR" amount="300"/></unit></units>
</account-transaction></transactions></account></accounts>
<portfolios><portfolio reference="6"/></portfolios>
<taxonomies><taxonomy><name>Regions</name><root><children><classification><name>America</name>
<weight>8000</weight><children><classification><name>US</name><weight>5000</weight><assignments>
<assignment><investmentVehicle reference="../../../../../../../../../../securities/security"/>
<weight>7500</weight></assignment></assignments></classification></children></classification>
</children></root></taxonomy></taxonomies></client>""",
    "Revolut": f"""{REVOLUT}
2024-02-01T10:00:00.1Z,,CASH TOP-UP,,,"$2,000",USD,1.1
2024-02-02T15:00:00.1Z,ACME,BUY - LIMIT,10,USD 100,"USD 1,005",USD,1.1
2024-03-05T10:00:00.1Z,ACME,DIVIDEND,,,$20,USD,1.1
2024-03-05T11:00:00.1Z,ACME,DIVIDEND TAX (CORRECTION),,,USD -3,USD,1.1
2024-04-01T10:00:00.1Z,ACME,TRANSFER FROM REVOLUT TRADING LTD TO REVOLUT UAB,10,,$0,USD,1.1""",
    "Scalable Capital": f"""\
date;time;status;reference;description;assetType;type;isin;shares;price;amount;fee;tax;currency
2024-03-05;01:00:00;Executed;d;Acme;Cash;Distribution;{ISIN};;;17,00;0,00;3,00;EUR
2024-02-02;10:00:00;Cancelled;c;Acme;Security;Buy;{ISIN};0;0,00;0,00;0,00;0,00;EUR
2024-02-02;10:00:00;Executed;b;Acme;Security;Buy;{ISIN};10;100,00;-1.000,00;5,00;0,00;EUR
2024-02-01;01:00:00;Executed;a;Top-up;Cash;Deposit;;;;2.000,00;0,00;;EUR""",
    "Schwab": f"""{SCHWAB}
03/05/2024,NRA Tax Adj,ACME,ACME INC,,,,-$3.00
03/05/2024,Qualified Dividend,ACME,ACME INC,,,,$20.00
02/05/2024 as of 02/02/2024,Buy,ACME,ACME INC,10,$100.00,$5.00,"-$1,005.00"
02/01/2024,MoneyLink Transfer,,Tfr BANK,,,,"$2,000.00"
Transactions Total,,,,,,,"$1,012.00"
""",
    "Swissquote": f"""\
Datum;Auftrag #;Transaktionen;Symbol;Name;ISIN;Anzahl;Stückpreis;Kosten;Nettobetrag;Saldo;Währung
05-03-2024 10:00:00;00000000;Dividende;ACME;Acme;{ISIN};1.0;20.00;3.00;17.00;1'012.00;CHF
02-02-2024 10:00:00;12;Kauf;ACME;Acme;{ISIN};10.0;100.00;5.00;-1'005.00;995.00;CHF
01-02-2024 10:00:00;00000000;Zahlung;;;;1.0;2'000.00;0.00;2'000.00;2'000.00;CHF""",
    "Trade Republic": f"""{TRADE_REPUBLIC}
2024-02-01;CASH;CUSTOMER_INBOUND;;;;;;2000.00;;;EUR
2024-02-02;TRADING;BUY;STOCK;Acme;{ISIN};10.000;100.00;-1000.00;-5.00;;EUR
2024-03-05;CASH;DIVIDEND;STOCK;Acme;{ISIN};10.000;;20.00;;-3.00;EUR""",
    "Trade Republic: pytr": f"""\
Date;Type;Value;Note;ISIN;Shares;Fees;Taxes
2024-02-01;Deposit;2000.0;Top-up;;;;
2024-02-02;Buy;-1005.0;Acme;{ISIN};10.0;-5.0;
2024-03-05;Dividend;17.0;Acme;{ISIN};10.0;;-3.0""",
    "Trading 212": f"""{TRADING_212}
Deposit,2024-02-01 10:00:00,,,,,,,2000.00,EUR,,,,
Market buy,2024-02-02 15:00:00,{ISIN},ACME,Acme,10.0,125.00,USD,1005.00,EUR,,,5.00,EUR
Dividend (Dividend),2024-03-05 10:00:00,{ISIN},ACME,Acme,10.0,2.125,USD,17.00,EUR,3.75,USD,,""",
    "Vanguard": """\
Account Number,Investment Name,Symbol,Shares,Share Price,Total Value,
7,ACME INC,ACME,10,100,1000,

Account Number,Trade Date,Transaction Type,Investment Name,Symbol,Shares,Share Price,\
Commission Fees,Net Amount,
7,03/05/2024,Foreign tax withheld,ACME INC,ACME,0.0,0.0,0.0,-3.0,
7,03/05/2024,Dividend,ACME INC,,0.0,1.0,0.0,20.0,
7,02/02/2024,Buy,ACME INC,ACME,10.0,100.0,5.0,-1005.0,
7,02/01/2024,Sweep in,MONEY MARKET FUND,,0.0,1.0,0.0,-2000.0,
7,02/01/2024,Funds Received,CASH,,0.0,0.0,0.0,2000.0,""",
    "Wealthfolio": """\
date,symbol,quantity,activityType,unitPrice,currency,fee,amount
2024-02-01T00:00:00.000Z,$CASH-USD,1,DEPOSIT,2000,USD,0,
2024-02-02T00:00:00.000Z,ACME,10,BUY,100,USD,5,
2024-03-05T00:00:00.000Z,ACME,10,DIVIDEND,2,USD,0,
2024-03-05T00:00:00.000Z,ACME,,TAX,,USD,0,3""",
}

# Each with the currency to report in, and the shares' cost and the cash that it leaves.
OTHERS = {
    "DEGIRO: transactions": (
        f"""\
Date,Time,Product,ISIN,Exchange,Venue,Quantity,Price,,Local value,,Value,,Exchange rate,\
Transaction costs,,Total,,Order ID
02-02-2024,10:00,ACME,{ISIN},NDQ,XNAS,10,125.00,USD,-1250.00,USD,-1000.00,EUR,1.25,-5.00,EUR,\
-1005.00,EUR,a1""",
        ("EUR", "1005.00", "0.00"),
    ),
    "eToro": (
        """\
Date,Type,Details,Amount,Units,Realized Equity Change,Balance,Position ID,Asset type
01/02/2024 10:00:00,Deposit,2000 USD,"2,000.00",-,"2,000.00","2,000.00",-,
02/02/2024 10:00:00,Open Position,ACME/USD,600.00,3,0.00,"1,400.00",1,Stocks
02/02/2024 10:00:00,Open Position,ACME/USD,400.00,2,0.00,"1,000.00",2,Stocks
03/02/2024 10:00:00,Open Position,GOLD/USD,100.00,1,0.00,900.00,3,CFD
04/02/2024 10:00:00,Position closed,GOLD/USD,90.00,1,(10.00),990.00,3,CFD
01/03/2024 06:00:00,corp action: Split,ACME/USD 2:1,0.00,-,0.00,990.00,1,Stocks
01/03/2024 06:00:00,corp action: Split,ACME/USD 2:1,0.00,-,0.00,990.00,2,Stocks""",
        ("USD", "1000.00", "990.00"),
    ),
    "Ghostfolio": (
        """{"accounts": [{"id": "a", "name": "Mine", "currency": "USD"}], "activities": [
{"accountId": "a", "type": "BUY", "symbol": "ACME", "quantity": 10, "unitPrice": 100.000, "fee": 5,
 "currency": "USD", "dataSource": "YAHOO", "date": "2024-02-02T00:00:00.000Z", "tags": []}]}""",
        ("USD", "1005.00", "0.00"),
    ),
    "Interactive Brokers: Transaction History": (
        """\
Summary,Header,Field Name,Field Value
Summary,Data,Base Currency,GBP
Transaction History,Header,Date,Description,Transaction Type,Symbol,Quantity,Price,Commission,\
Net Amount
Transaction History,Data,2024-02-02,ACME PLC,Buy,ACME,10.0,100.0,-5.0,-1005.0
Transaction History,Data,2024-02-01,Electronic Fund Transfer,Deposit,-,-,-,-,2.0E3""",
        ("GBP", "1005.00", "995.00"),
    ),
    "Parqet": (
        f"""\
datetime;date;price;shares;amount;tax;fee;type;assettype;identifier;currency;holdingname;
2024-02-01T23:30:00.000Z;02.02.2024;100;10;1000;0;5;Buy;Security;{ISIN};EUR;Acme; """,
        ("EUR", "1005.00", "0.00"),
    ),
    "Vanguard UK": (
        """\
Date,Details,Amount,Balance
01/02/2024,Regular Deposit,2000,2000
02/02/2024,Bought 10 Acme Fund – Accumulation,-1000,1000
Balance,1000,,
Date,InvestmentName,TransactionDetails,Quantity,Price,Cost
05/02/2024,Acme Fund - Accumulation,Bought 10 Acme Fund - Accumulation,10,100,1000.0001""",
        ("GBP", "1000.00", "1000.00"),
    ),
    "Wealthfolio: holdings": (
        """\
date,symbol,quantity,price,currency
2024-03-31,ACME,4,100,USD
2024-03-31,GONE,1,5,USD
2024-03-31,$CASH,900,,USD
2024-06-30,ACME,10,110,USD
2024-06-30,$CASH,300,,USD""",
        ("USD", "1060.00", "300.00"),
    ),
    "Yahoo Finance": (
        f"""{YAHOO}
$$CASH_TX,,,20240201,,2000,,DEPOSIT
ACME.L,10000,2024/06/28,20240202,10000,12,,BUY
ACME.L,10000,2024/06/28,20240305,10000,-2,,
WATCHED,5,2024/06/28,,,,,""",
        ("GBP", "1000.00", "1000.00"),
    ),
}
ALL = WHOLE_ACCOUNTS | {name: text for name, (text, _expected) in OTHERS.items()}
