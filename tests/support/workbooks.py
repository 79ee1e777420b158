"""The least that makes an xlsx file."""

import io
import zipfile
from html import escape

_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def workbook(rows, more=""):
    cells = "".join(
        f'<row r="{line}">'
        + "".join(_cell(f"{chr(65 + place)}{line}", value) for place, value in enumerate(row))
        + "</row>"
        for line, row in enumerate(rows, 1)
    )
    parts = {
        "_rels/.rels": _relation("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{_RELATIONS}"><sheets>'
        '<sheet name="One" sheetId="1" r:id="a"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": _relation("worksheet", "worksheets/sheet1.xml"),
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{cells}{more}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


def _relation(kind, target):
    relation = f'<Relationship Id="a" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
    return f"<Relationships>{relation}</Relationships>"


def _cell(place, value):
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return f'<c r="{place}"><v>{value}</v></c>'
