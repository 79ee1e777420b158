"""What people and banks call the types of row, in the main European languages."""

import re

from stockmaniac.importing.rows import Vocabulary

# The order matters: a dividend's tax is a tax, and "Verkauf" holds "Kauf".
TYPE_WORDS = Vocabulary(
    {
        r"cancel|storn|annul|anula|revers[ae]": "",
        r"\btax|steuer|impot|impuesto|retencion|impost|ritenuta|belasting|skatt?\b|podat"
        r"|withholding|\bwht\b|stamp duty|\bsoli|\bka?p?est\b|vorabpauschale|\bttf\b|retenue"
        r"|prelevements? (soc|forf)|\bbollo|voorheffing|\bvero\b": "tax",
        r"re-?invest|reinvers|\bdrip?\b|\bdrp\b|wiederanlage|herbeleg|aterinvest": "reinvest",
        r"divid|\bc?divs?\b|dywid|ausschu|ertrag|utdelning|utbytte|udbytte|osinko|distribution"
        r"|cap(ital)? gains?|provento|uitkering": "dividend",
        r"interes|interet|zins|juros|rente\b|ranta|odsetki|korko|coupon|kupon|cupon|cedola"
        r"|^int$": "interest",
        r"\bfees?\b|\bcharges?\b|gebu|entgelt|provision|frais|droits? de garde|courtage|comis"
        r"|commis|custod|kosten|bewaarloon|avgift|gebyr|op[lł]ata|prowizja|spese|gastos": "fee",
        r"return of capital|capital.return|^roc$|kapitalruckzahlung": "capital_return",
        r"einlieferung|einbuchung|depoteingang|deliver\w*.in\b|^(add|shrsin)$": "deliver_in",
        r"auslieferung|ausbuchung|depotausgang|deliver\w*.out\b|^shrsout$": "deliver_out",
        r"^(s|sld|vk)$|\bsell|\bsold|\bsale|verk(auf|oop|ocht)|\bvent[ea]|\bvend|\bsalj|\bsalg"
        r"|\bsolgt|\bsalt$|sprzeda|myynti|redemption|disposal|rachat|cession|reembolso": "sell",
        r"^(b|bot|k)$|\bbuy|bought|purchase|kauf|sparplan|savings plan|zeichnung|achat|souscription"
        r"|compra|suscripcion|acquisto|sottoscrizione|koop|gekocht|\bkop|kjøp|køb|kupno|zakup"
        r"|\bosto|regular invest": "buy",
        r"withdraw|auszahlung|entnahme|abhebung|retrait|retir|prelievo|levantamento|opname|uttag"
        r"|uttak|wyp[lł]ata|\bnosto|(cash|money|paid|wire).out\b|virement emis|udbetaling"
        r"|onttrekking|\bsaque": "withdrawal",
        r"deposit|einzahlung|einlage|versement|\bdepot$|ingreso|versamento|storting|insattning"
        r"|innskudd|indbetaling|wp[lł]ata|talletus|contribution|top.?up|(cash|money|paid|wire).in\b"
        r"|funding|virement recu|apport|aportacion|aporte|inleg": "deposit",
        r"transfer|\bwire\b|\bach\b|uberweisung|ueberweisung|dauerauftrag|virement|bonifico"
        r"|overboeking|overforing|przelew": "payment",
        r"^trade$": "trade",
    }
)
# Without signs, these would be booked the wrong way round.
AGAINST_THE_USUAL = re.compile(
    r"refund|rebate|reclaim|erstattung|rembours|devolucion|rimborso|teruggave|sollzins"
    r"|(margin|debit) interest"
)
