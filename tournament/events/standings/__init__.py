"""Who stands where, worked out afresh from the matches: the ledger, its tables and brackets, the ladder."""
