"""Users' joblib files name `FeatureTransformer` by this module, so it must stay."""

from lcp_core.integrations.sklearn import FeatureTransformer

__all__ = ["FeatureTransformer"]
