"""Hides secrets before text is parsed or stored. Every line and column stays where it was."""

from ctx_lsp.text.secrets.masking import MASK, mask_private_dotenv, mask_secrets

__all__ = ["MASK", "mask_private_dotenv", "mask_secrets"]
