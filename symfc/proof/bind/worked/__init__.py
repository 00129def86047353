"""What a worked example leaves unsaid: values, formulas and units that only its figures show."""
