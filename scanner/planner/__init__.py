"""From a contract to a guardrail plan, suite and remediations; and the validator of suites."""
