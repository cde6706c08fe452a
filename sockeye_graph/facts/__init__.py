"""Facts to text: tables, wordings, checks and planning. The core imports nothing from here."""
