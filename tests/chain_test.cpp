// Chains, against the same calls run one by one.
