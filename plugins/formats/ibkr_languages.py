"""An Activity Statement's sections and columns in German, French and Spanish."""

import re

from stockmaniac.importing.rows import folded
from stockmaniac.importing.tables import Table
from stockmaniac.notation.currencies import is_currency


def _by_word(translations: dict[str, str]) -> dict[str, str]:
    return {word: english for english, words in translations.items() for word in words.split()}


# As headings, folded.
_SECTIONS = _by_word(
    {
        "account_information": "kontoinformation kontoinformationen informations_du_compte "
        "informacion_sobre_la_cuenta",
        "financial_instrument_information": "informationen_zum_finanzinstrument "
        "informations_instrument_financier informacion_de_instrumento_financiero",
        "trades": "transaktionen transactions operaciones",
        "corporate_actions": "kapitalmassnahmen operations_sur_titres acciones_corporativas",
        "deposits_withdrawals": "einzahlungen_auszahlungen depots_et_retraits "
        "depositos_y_retiradas",
        "dividends": "dividenden dividendes dividendos",
        "withholding_tax": "quellensteuer retenues_d_impots retenues_a_la_source "
        "retencion_de_impuestos",
        "interest": "zinsen interet interets interes",
        "fees": "gebuhren frais tarifas",
        "open_positions": "offene_positionen positions_ouvertes posiciones_abiertas",
    }
)
_COLUMNS = _by_word(
    {
        "field_name": "feldname nom_champ nombre_del_campo",
        "field_value": "feldwert valeur_champ valor_del_campo",
        "asset_category": "vermogenswertkategorie anlagekategorie categorie_d_actifs "
        "categoria_de_activo",
        "currency": "wahrung devise divisa",
        "account": "konto compte cuenta",
        "symbol": "symbole simbolo",
        "security_id": "wertpapier_id id_du_titre id_de_seguridad",
        "description": "beschreibung descripcion",
        "date": "datum fecha",
        "date_time": "datum_zeit date_heure fecha_hora",
        "report_date": "berichtsdatum date_du_rapport fecha_del_informe",
        "settle_date": "abwicklungsdatum abrechnungsdatum date_de_reglement fecha_de_liquidacion",
        "quantity": "menge quantite cantidad",
        "multiplier": "multiplikator multiplicateur multiplicador",
        "t_price": "t_kurs prix_trans precio_trans t_precio",
        "close_price": "schlusskurs cours_de_cloture precio_de_cierre",
        "proceeds": "erlos produit productos",
        "notional_value": "nominalwert valeur_notionnelle valor_nocional",
        "realized_p_l": "realisierter_g_v p_l_realise pyg_realizadas",
        "code": "codigo",
        "value": "wert valeur valor",
        "amount": "betrag montant importe",
    }
)
_COMMISSION = re.compile(r"prov|comm?_|tarifa")
_OF_SHARES = {"trades", "corporate_actions", "open_positions"}


def in_english(table: Table) -> Table:
    section, *columns = table.columns
    names = [_SECTIONS.get(folded(section), section)]
    for column in columns:
        name = _english(folded(column), names[0])
        names.append(column if name in names else name)
    return table.renamed(names)


def is_translated(table: Table) -> bool:
    return any(folded(name) in _COLUMNS for name in table.columns)


def _english(column: str, section: str) -> str:
    if section == "trades" and _COMMISSION.match(column):
        currency = column.rpartition("_")[2]
        return f"comm_in_{currency}" if is_currency(currency.upper()) else "comm_fee"
    # Spanish has one word for both.
    if column == "cantidad" and section not in _OF_SHARES:
        return "amount"
    return _COLUMNS.get(column, column)
