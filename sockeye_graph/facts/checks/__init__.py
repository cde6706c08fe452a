"""Whether a text states its facts and nothing else: values, entailment and verdicts."""
