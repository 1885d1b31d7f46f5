"""The built-in features and regressors. Each module is a plugin with its own entry point."""
