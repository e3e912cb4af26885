"""Every change to a case: opening it, pleading, ruling and publishing. `docket` moves it along."""
