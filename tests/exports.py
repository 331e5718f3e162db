"""Small exports, written as other programs write them."""

import csv
import io
import json

FARE = "The Orlin ferry fare doubled to 12 crowns in April."
CLINIC = "Quillby clinic turned away 300 patients last week."
WELLS = "Half of the wells in Marrow Vale are dry, says the board."
ARABIC = "أغلقت بلدية تل الزيتون ثلاث مدارس هذا الأسبوع"


def sheet(header, *rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header.split(","), *rows])
    return text.getvalue().encode()


def document(value):
    return json.dumps(value, indent=1).encode()


def json_lines(*values):
    return "\n".join(map(json.dumps, values)).encode()
