"""The built-in regressors. Each is stored as arrays or in its library's own stable format."""
