// The native methods of chains.
