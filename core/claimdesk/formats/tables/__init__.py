"""Any table or JSON document as rows and columns."""
