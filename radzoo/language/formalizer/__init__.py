"""What the formalizer needs besides its network: mentions, plans and generated wordings."""
