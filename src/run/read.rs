//! Reads `report.csv`, also after a spreadsheet has saved it.
