"""The former home of `analysis.catalog.queries`, which two test modules still import."""

from ctx_lsp.analysis.catalog.queries import all_settings, setting_at, setting_named, value_hints

__all__ = ["all_settings", "setting_at", "setting_named", "value_hints"]
