"""Each table and column, declared once. Arrow schemas, base expectations and the data dictionary come from here."""
