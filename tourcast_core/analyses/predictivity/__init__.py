"""How predictable each series is, and the pieces that the panel's other analyses share."""

from tourcast_core.analyses.predictivity.scores import ANALYSIS, PredictivitySettings

__all__ = ["ANALYSIS", "PredictivitySettings"]
